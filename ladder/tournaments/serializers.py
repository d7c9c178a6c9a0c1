from typing import Any

from django.db import models
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from ladder.matches.models import Match
from ladder.matches.serializers import BotByName, BotsByName, ContestSerializer, MomentField
from ladder.rulings.serializers import OptionalReasonSerializer
from ladder.tournaments import draw, editions, sources
from ladder.tournaments.estimates import estimate
from ladder.tournaments.models import (
    MOST_ENTRANTS,
    TIMES,
    Entry,
    Fixture,
    Round,
    Table,
    TableSeat,
    Tournament,
    blaming,
)

SOURCE_HELP = "A ladder's or a tournament's slug; `ladder:SLUG` or `tournament:SLUG` if both exist."


class QualifySerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        # `from` is a keyword, so it cannot be an attribute.
        return {
            "from": serializers.CharField(max_length=140, help_text=SOURCE_HELP),
            "top": serializers.IntegerField(min_value=1, max_value=MOST_ENTRANTS),
        }

    def get_attribute(self, tournament: Tournament) -> dict[str, Any] | None:
        if not (tournament.source and tournament.qualify_top):
            return None
        return {"from": tournament.source.slug, "top": tournament.qualify_top}

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        # A PATCH would otherwise let either be left out.
        if len(given) < len(self.fields):
            raise serializers.ValidationError("Give both `from` and `top`.")
        return given


class SourceField(serializers.CharField):
    def get_attribute(self, tournament: Tournament) -> str | None:
        return tournament.source.slug if tournament.source else None


class EstimateSerializer(serializers.Serializer):
    entrants = serializers.IntegerField(help_text="The field that the other figures assume.")
    rounds = serializers.IntegerField()
    matches = serializers.IntegerField()
    seconds = serializers.IntegerField()


class TournamentSerializer(ContestSerializer):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.DateTimeField: MomentField,
    }

    qualify = QualifySerializer(required=False, allow_null=True)
    seed_from = SourceField(required=False, allow_null=True, max_length=140, help_text=SOURCE_HELP)
    previous = serializers.CharField(source="previous.slug", allow_null=True, read_only=True)
    registration_open = serializers.SerializerMethodField()

    class Meta:
        model = Tournament
        read_only_fields = ["status", "note", "edition", "created_at", "started_at", "finished_at"]
        fields = [
            "slug",
            "competition",
            *(name for name in editions.SETTINGS if name != "qualify_top"),
            *TIMES,
            *("qualify", "seed_from", "registration_open", "previous"),
            *read_only_fields,
        ]

    def get_registration_open(self, tournament: Tournament) -> bool:
        return not tournament.why_registration_is_closed(timezone.now())

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        """Turns the API's names into the model's, which does the checking."""
        has_zone = self.instance or "time_zone" in given or given.get("competition")
        for name in TIMES:
            naive = given.get(name) and timezone.is_naive(given[name])
            if naive and not has_zone:
                hint = "Add an offset such as Z or +01:00, or give time_zone."
                raise serializers.ValidationError({name: f"In which time zone? {hint}"})
        seed_from, qualify = given.pop("seed_from", empty), given.pop("qualify", empty)
        if seed_from is not empty:
            with blaming("seed_from"):
                given |= sources.find(self.context["request"].user, seed_from)
        if qualify is None:
            given["qualify_top"] = None
        elif qualify is not empty:
            with blaming("qualify"):
                source = sources.find(self.context["request"].user, qualify["from"])
            if any(given.get(name) not in (None, value) for name, value in source.items()):
                raise serializers.ValidationError(
                    {"seed_from": "Qualifiers are seeded from where they qualify."}
                )
            given |= source | {"qualify_top": qualify["top"]}
        return given


class TournamentDetailSerializer(TournamentSerializer):
    estimate = serializers.SerializerMethodField()
    correcting = serializers.BooleanField(
        source="is_being_corrected",
        read_only=True,
        help_text="Whether a ruling is still working through the tables.",
    )

    class Meta(TournamentSerializer.Meta):
        fields = [*TournamentSerializer.Meta.fields, "estimate", "correcting"]

    @extend_schema_field(EstimateSerializer)
    def get_estimate(self, tournament: Tournament) -> dict[str, int]:
        return vars(estimate(tournament))


class NewTournamentSerializer(TournamentSerializer):
    bots = BotsByName(required=False, max_length=MOST_ENTRANTS, help_text="In order of seed.")

    class Meta(TournamentSerializer.Meta):
        fields = [*TournamentSerializer.Meta.fields, "bots"]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        """Naming several bots of one owner allows that many, unless a limit is given too."""
        owners = draw.by_holder(given.get("bots", []))
        return {"entries_per_owner": max(owners.values(), default=1), **super().validate(given)}


class TournamentEntrySerializer(serializers.ModelSerializer):
    bot = BotByName()
    owner = serializers.CharField(source="bot.owner_name", allow_null=True, read_only=True)
    version = serializers.IntegerField(source="version.number", allow_null=True, read_only=True)
    seed = serializers.IntegerField(source="seeding", allow_null=True, read_only=True)
    chosen_version = serializers.SerializerMethodField(
        help_text="The version that plays. Until the draw, its owner's last choice in time."
    )
    entered_at = serializers.DateTimeField(source="created_at", read_only=True)

    class Meta:
        model = Entry
        read_only_fields = ["status", "qualified"]
        fields = [
            "bot",
            "owner",
            "version",
            "chosen_version",
            "seed",
            *read_only_fields,
            "entered_at",
        ]

    def get_chosen_version(self, entry: Entry) -> int | None:
        if entry.tournament.started_at:
            return entry.version.number if entry.version else None
        return getattr(entry, "choice", None)


class TableSeatSerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="entry.bot.name")
    seed = serializers.IntegerField(source="entry.seeding")

    class Meta:
        model = TableSeat
        fields = ["bot", "seed", "absent", "place", "points"]


class FixtureSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="match_id")
    status = serializers.ChoiceField(Match.Status.choices, source="match.status")
    replaced = serializers.BooleanField(required=False)

    class Meta:
        model = Fixture
        fields = ["id", "status", "deal", "tie_break", "replaced"]


class TableSerializer(serializers.ModelSerializer):
    seats = TableSeatSerializer(many=True)
    matches = FixtureSerializer(many=True, source="fixtures")

    class Meta:
        model = Table
        fields = [
            "number",
            "status",
            "bracket",
            "advance",
            "walkover",
            "decided_by",
            "seats",
            "matches",
        ]


class RoundSerializer(serializers.ModelSerializer):
    byes = serializers.SerializerMethodField()
    tables = TableSerializer(many=True)

    class Meta:
        model = Round
        fields = ["number", "byes", "tables"]

    def get_byes(self, paired: Round) -> list[str]:
        return [entry.bot.name for entry in paired.byes.all()]


class TournamentStandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    bot = serializers.CharField()
    owner = serializers.CharField(allow_null=True)
    version = serializers.IntegerField()
    seed = serializers.IntegerField(source="seeding")
    status = serializers.ChoiceField(Entry.Status.choices)
    points = serializers.FloatField()
    tables = serializers.IntegerField()
    byes = serializers.IntegerField()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    forfeits = serializers.IntegerField()
    buchholz = serializers.FloatField()
    head_to_head = serializers.IntegerField()
    sonneborn_berger = serializers.FloatField()
    out_in_round = serializers.IntegerField(allow_null=True)
    split_by = serializers.CharField(
        help_text="The tie-break that put it behind the entrant above; empty if none was needed."
    )


class ReplayMatchSerializer(OptionalReasonSerializer):
    match = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
