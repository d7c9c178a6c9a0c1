from typing import Any

from rest_framework import serializers

from ladder import access
from ladder.access import Act
from ladder.api.bodies import ObjectField
from ladder.competitions import people, services
from ladder.competitions.models import (
    LARGEST_TEAM,
    LONGEST_TEAM_NAME,
    Competition,
    LogLine,
    Participant,
    Team,
)


def names_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=120), **options)


class Flag(serializers.BooleanField):
    """A form that leaves it out does not switch it off."""

    default_empty_html = serializers.empty


class KeepsDefaults(serializers.ModelSerializer):
    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        kind, options = super().build_standard_field(field_name, model_field)
        return Flag if kind is serializers.BooleanField else kind, options


class CompetitionSerializer(KeepsDefaults):
    options = ObjectField(required=False, help_text="The game's. Those left out have defaults.")
    clock = ObjectField(required=False, help_text="Milliseconds. Parts left out have defaults.")
    languages = names_field(required=False, max_length=20, help_text="With none, all.")
    kinds = names_field(required=False, max_length=2, help_text="`hosted`, `remote` or both.")
    code = serializers.SerializerMethodField(help_text="Null unless you are a host.")
    role = serializers.SerializerMethodField(help_text="Yours: member, assistant, host or null.")
    team = serializers.SerializerMethodField(help_text="Yours, if you are a member.")

    class Meta:
        model = Competition
        fields = [
            *("slug", *services.SETTINGS, "share"),
            *("code", "role", "team", "created_at", "archived_at"),
        ]

    def get_code(self, competition: Competition) -> str | None:
        is_host = access.may(self.context["request"].user, Act.HOST, competition)
        return competition.shown_code if is_host else None

    def get_role(self, competition: Competition) -> str | None:
        place = access.places_of(self.context["request"].user).get(competition.pk)
        return str(place.role.name).lower() if place else None

    def get_team(self, competition: Competition) -> str | None:
        team = people.team_of(self.context["request"].user, competition)
        return team.name if team else None


class ParticipantSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username")
    team = serializers.CharField(source="team.name", allow_null=True)

    class Meta:
        model = Participant
        fields = ["user", "role", "team", "joined_at"]


class MemberSerializer(ParticipantSerializer):
    """Only the staff get `name`, `email` and `student_id`."""

    class Meta(ParticipantSerializer.Meta):
        fields = [*ParticipantSerializer.Meta.fields, "name", "email", "student_id"]


class NamedUserSerializer(serializers.Serializer):
    user = serializers.CharField(max_length=40)


class JoinSerializer(serializers.Serializer):
    code = serializers.CharField(max_length=100, required=False, allow_blank=True)
    user = serializers.CharField(max_length=40, required=False, help_text="For a host to add.")


class TeamSerializer(serializers.ModelSerializer):
    members = serializers.SerializerMethodField(help_text="Empty where names are not shown.")
    invited = serializers.SerializerMethodField(help_text="Shown to the team and the staff.")

    class Meta:
        model = Team
        fields = ["id", "name", "members", "invited"]

    def _is_inside(self, team: Team) -> bool:
        return access.may(self.context["request"].user, Act.READ_MARKS, team)

    def get_members(self, team: Team) -> list[str]:
        shown = self._is_inside(team) or people.are_all_shown(
            self.context["request"].user, team.competition
        )
        return sorted(map(str, team.members.all())) if shown else []

    def get_invited(self, team: Team) -> list[str]:
        return sorted(map(str, team.invited.all())) if self._is_inside(team) else []


class TeamChangeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_TEAM_NAME)
    members = names_field(required=False, max_length=LARGEST_TEAM, help_text="Users' names.")


class RosterSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True, help_text="A CSV.")
    preview = Flag(default=False, help_text="Change nothing, and say what would change.")
    keep_others = Flag(default=False, help_text="Keep those whom only an earlier roster had.")
    send_mail = Flag(default=True, help_text="Email those who are added, if the site sends any.")


class RosterLineSerializer(serializers.Serializer):
    line = serializers.IntegerField(source="row.line")
    user = serializers.CharField(source="member")
    name = serializers.CharField(source="row.name")
    email = serializers.CharField(source="row.email")
    student_id = serializers.CharField(source="row.student_id")
    changes = names_field()


class RosterPlanSerializer(serializers.Serializer):
    applied = serializers.BooleanField()
    added = RosterLineSerializer(many=True, source="plan.joining")
    changed = RosterLineSerializer(many=True, source="plan.changing")
    removed = names_field(source="plan.leaving")
    unchanged = serializers.IntegerField(source="plan.unchanged")
    staff = names_field(source="plan.staff", help_text="Listed, but left as the staff they are.")
    abandoned = names_field(source="plan.abandoned", help_text="Teams with bots, and now nobody.")
    columns = serializers.DictField(source="sheet.columns", help_text="The headings it read.")
    skipped = names_field(source="sheet.skipped", help_text="The rows that are no person's.")


class LogLineSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username")

    class Meta:
        model = LogLine
        fields = ["user", "text", "created_at"]
