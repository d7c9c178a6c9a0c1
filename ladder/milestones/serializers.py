from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from ladder.api.bodies import ObjectField
from ladder.bots.models import BotVersion
from ladder.competitions.serializers import KeepsDefaults
from ladder.matches.models import LONGEST_FULL_SLUG
from ladder.matches.serializers import BotByName, MomentField, TermsSerializer
from ladder.milestones import scoring, services
from ladder.milestones.marks import Mark
from ladder.milestones.models import MOST_GAMES, MOST_OPPONENTS, Milestone, Override
from ladder.rulings.models import LONGEST_REASON

LARGEST_ID = 2**63 - 1


class VersionNameSerializer(serializers.Serializer):
    bot = serializers.CharField(source="bot.name")
    version = serializers.IntegerField(source="number")


class OddsSerializer(serializers.Serializer):
    tier = serializers.FloatField(help_text="The rate to reach.")
    true_rate = serializers.FloatField(help_text="A bot's rate over very many games.")
    chance = serializers.FloatField(help_text="That such a bot reaches the tier.")


class OddsQuerySerializer(serializers.Serializer):
    games = serializers.IntegerField(min_value=1, max_value=MOST_GAMES)
    rate = serializers.ListField(
        child=serializers.DecimalField(7, 6, min_value=0, max_value=1),
        max_length=scoring.MOST_TIERS,
        default=list,
    )


class OpponentsField(serializers.ListField):
    child = serializers.CharField(max_length=120)

    def get_attribute(self, milestone: Milestone) -> list[str]:
        return [version.bot.name for version in milestone.rivals]


class SlugField(serializers.CharField):
    def get_attribute(self, milestone: Milestone) -> str:
        return milestone.own_slug


class MilestoneSerializer(KeepsDefaults, TermsSerializer):
    slug = SlugField(max_length=LONGEST_FULL_SLUG)
    due_at = MomentField(help_text="With no offset, it is read in `time_zone`.")
    opponents = OpponentsField(
        max_length=MOST_OPPONENTS, help_text="Reference bots and house bots, by name."
    )
    pinned = VersionNameSerializer(source="rivals", many=True, read_only=True)
    tiers = serializers.ListField(
        child=ObjectField(),
        required=False,
        max_length=scoring.MOST_TIERS,
        help_text="Each `{rate, points}`, and maybe the number of an `opponent`, from 1.",
    )
    odds = OddsSerializer(many=True, read_only=True)

    class Meta:
        model = Milestone
        fields = [
            *("slug", "opponents", *services.SETTINGS),
            *("pinned", "odds", "status", "published_at", "released_at", "created_at"),
        ]
        extra_kwargs = {"table_size": {"required": False}}


class ResultSerializer(serializers.Serializer):
    opponent = serializers.CharField()
    opponent_version = serializers.IntegerField(source="version")
    won = serializers.FloatField(source="tally.won", help_text="A tie counts half.")
    played = serializers.IntegerField(source="tally.played")
    void = serializers.IntegerField(source="tally.void", help_text="Not among those played.")
    rate = serializers.FloatField(source="tally.rate", allow_null=True)
    interval = serializers.ListField(
        child=serializers.FloatField(), source="tally.interval", help_text="Of the rate, at 95%."
    )
    points = serializers.FloatField(allow_null=True)


class MarkSerializer(serializers.Serializer):
    team = serializers.CharField(allow_null=True)
    state = serializers.CharField()
    version = VersionNameSerializer(allow_null=True)
    late_minutes = serializers.IntegerField(allow_null=True)
    results = ResultSerializer(many=True)
    points = serializers.FloatField(allow_null=True, help_text="Null until there is a mark.")
    override = serializers.CharField(
        source="override.reason", allow_null=True, help_text="Why a host set the points."
    )


class RunSerializer(MarkSerializer):
    id = serializers.IntegerField(source="run.pk")
    practice = serializers.BooleanField(source="run.is_practice")
    counts = serializers.BooleanField(source="run.counts")
    reason = serializers.CharField(source="run.reason", help_text="Why it took another's place.")
    created_at = serializers.DateTimeField(source="run.created_at")
    finished_at = serializers.DateTimeField(source="run.finished_at", allow_null=True)


class RunDetailSerializer(RunSerializer):
    matches = serializers.SerializerMethodField(help_text="Their ids, with any that were struck.")

    def get_matches(self, mark: Mark) -> list[int]:
        assert mark.run is not None
        return list(mark.run.games.order_by("pk").values_list("match", flat=True))


class SubmissionSerializer(serializers.Serializer):
    team = serializers.CharField()
    due_at = serializers.DateTimeField(source="deadline", help_text="With any extension.")
    late_until = serializers.DateTimeField(source="cutoff")
    version = VersionNameSerializer(allow_null=True, help_text="The one that is played.")
    chosen_at = serializers.DateTimeField(allow_null=True)
    handed_in = serializers.BooleanField(source="by_name", help_text="Or else the latest in time.")
    mark = serializers.SerializerMethodField(help_text="Your own, once it is released.")

    @extend_schema_field(MarkSerializer(allow_null=True))
    def get_mark(self, _: object) -> Any:
        mark = self.context.get("mark")
        return mark and MarkSerializer(mark).data


class ChosenVersionSerializer(serializers.Serializer):
    """Give neither for the latest in time, and only `bot` for its active version."""

    bot = BotByName(required=False)
    version = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)

    def validate(self, given: dict[str, Any]) -> dict[str, BotVersion | None]:
        if "bot" not in given:
            if given:
                raise ValidationError({"bot": "Name the bot that has this version."})
            return {"version": None}
        bot = given["bot"]
        named = bot.versions.filter(number=given["version"]).first() if "version" in given else None
        if not (found := named if "version" in given else bot.active_version):
            raise ValidationError({"version": f"{bot} has no such version."})
        return {"version": found}


class PlayAgainSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=LONGEST_REASON)
    match = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    team = serializers.CharField(required=False, max_length=100)
    missing = serializers.BooleanField(required=False, help_text="The matches with no result.")
    all = serializers.BooleanField(required=False, help_text="Every team that has been played.")
    fresh_deals = serializers.BooleanField(default=False, help_text="With `all`.")
    new_opponents = serializers.BooleanField(
        default=False, help_text="With `all`, from a host: pin reference bots' active versions."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if sum(bool(given.get(name)) for name in ("match", "team", "missing", "all")) != 1:
            raise ValidationError("Give one of: match, team, missing, all.")
        if (given["fresh_deals"] or given["new_opponents"]) and not given.get("all"):
            raise ValidationError("All teams meet the same deals and opponents. Give `all`.")
        return given


class OverrideSerializer(serializers.ModelSerializer):
    team = serializers.CharField(max_length=100, required=False, allow_null=True)
    user = serializers.CharField(source="person", max_length=40, required=False, allow_null=True)
    points = serializers.FloatField(allow_null=True, help_text="Null lifts the one before.")
    made_by = serializers.CharField(read_only=True)

    class Meta:
        model = Override
        fields = ["team", "user", "points", "reason", "made_by", "created_at"]
        read_only_fields = ["created_at"]
