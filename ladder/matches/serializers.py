from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from engines.faults import Cause
from ladder.api.bodies import ObjectField
from ladder.bots import naming
from ladder.bots.models import LONGEST_FULL_NAME, Bot, BotVersion
from ladder.bots.serializers import VersionSerializer
from ladder.competitions.fields import NAME_HELP, CompetitionField, InACompetition
from ladder.matches import disclosure, waiting
from ladder.matches.challenges import MOST_GAMES
from ladder.matches.models import LONGEST_FULL_SLUG, Contest, Extension, Match, Seat
from ladder.matches.points import Rows
from ladder.terms import known_game

MOST_SEATS = 16


class BotByName(serializers.SlugRelatedField):
    default_error_messages = {"does_not_exist": "There is no bot called {value}."}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(slug_field="name", queryset=Bot.objects.all(), **kwargs)

    def to_internal_value(self, data: Any) -> Bot:
        # Only clean text may reach the database.
        name = serializers.CharField(max_length=LONGEST_FULL_NAME).run_validation(data)
        bot = Bot.objects.visible_to(self.context["request"].user).called(name).first()
        return bot or self.fail("does_not_exist", value=name)


class BotOrVersion(serializers.CharField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        typed = serializers.CharField(max_length=naming.LONGEST).run_validation(data)
        return naming.bot_or_version(self.context["request"].user, typed)


class BotsByName(serializers.ListField):
    child = BotByName()

    def to_internal_value(self, data: Any) -> list[Bot]:
        # Each name costs a query, so the length is checked first.
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class RulesVersionField(serializers.IntegerField):
    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, min_value=1, max_value=2**15 - 1, help_text=help_text)


class TermsSerializer(serializers.ModelSerializer):
    """For a match, a ladder or a tournament."""

    options = ObjectField(required=False, help_text="The game's. Those left out have defaults.")
    clock = ObjectField(required=False, help_text="Milliseconds. Parts left out have defaults.")


class MomentField(serializers.DateTimeField):
    """Leaves a time with no offset as it is, for the model to read in its own zone."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class ExtensionSerializer(serializers.ModelSerializer):
    team = serializers.CharField(max_length=100, help_text="Its name, or a member's.")
    due_at = MomentField(help_text="The usual deadline takes an extension back.")

    class Meta:
        model = Extension
        fields = ["team", "due_at", "reason"]


class ContestSerializer(InACompetition, TermsSerializer):
    slug = serializers.CharField(max_length=LONGEST_FULL_SLUG, help_text=NAME_HELP)
    competition = CompetitionField()
    kinds = serializers.ListField(
        child=serializers.ChoiceField(Bot.Kind.choices),
        required=False,
        help_text="The kinds of bot it admits; all, unless given.",
    )


class SeatSerializer(serializers.ModelSerializer):
    seat = serializers.IntegerField(source="number")
    bot = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner_name", allow_null=True)
    version = serializers.IntegerField(source="version.number")
    fault = serializers.SerializerMethodField(help_text="Why the seat forfeited, if it did.")

    class Meta:
        model = Seat
        fields = [
            "seat",
            "bot",
            "owner",
            "version",
            "place",
            "score",
            "fault",
            "decisions",
            "time_ms",
        ]

    @extend_schema_field(serializers.ChoiceField([*map(str, Cause)], allow_null=True))
    def get_fault(self, seat: Seat) -> str | None:
        return seat.fault or None


class MatchSerializer(TermsSerializer):
    ladder = serializers.SerializerMethodField()
    tournament = serializers.SerializerMethodField()
    milestone = serializers.SerializerMethodField(help_text="With `@` and its competition.")
    competition = serializers.CharField(source="competition.slug", allow_null=True)
    replay = serializers.SerializerMethodField(help_text="Its address, once it can be fetched.")
    seats = SeatSerializer(many=True)
    void = serializers.SerializerMethodField(help_text="Taken out of its ladder's ratings.")
    replaced = serializers.SerializerMethodField(help_text="Struck from its tournament's table.")

    class Meta:
        model = Match
        fields = [
            "id",
            "game",
            "rules_version",
            "options",
            "clock",
            "memory_mb",
            "purpose",
            "ladder",
            "season",
            "tournament",
            "milestone",
            "competition",
            "status",
            "reason",
            "void",
            "replaced",
            "seats",
            "replay",
            "withheld",
            "seed_was_chosen",
            "created_at",
            "started_at",
            "finished_at",
        ]

    def get_ladder(self, match: Match) -> str | None:
        return str(match.contest) if match.purpose == Match.Purpose.LADDER else None

    def get_tournament(self, match: Match) -> str | None:
        return str(match.contest) if match.purpose == Match.Purpose.TOURNAMENT else None

    def get_milestone(self, match: Match) -> str | None:
        contest = match.contest
        return str(contest) if contest and contest.kind == Contest.Kind.MILESTONE else None

    def get_void(self, match: Match) -> bool:
        return match.annulled == Match.Annulment.VOID

    def get_replaced(self, match: Match) -> bool:
        return match.annulled == Match.Annulment.STRUCK

    def get_replay(self, match: Match) -> str | None:
        if not (match.replay and disclosure.is_open_to(self.context["request"].user, match)):
            return None
        return self.context["request"].build_absolute_uri(f"/api/v1/matches/{match.pk}/replay/")


class MatchProgressSerializer(serializers.Serializer):
    stage = serializers.ChoiceField([stage.value for stage in waiting.Stage])
    place = serializers.IntegerField(allow_null=True, help_text="In the queue; 1 is next.")
    text = serializers.CharField()


def _shown(progress: waiting.Progress | None) -> dict[str, Any] | None:
    return MatchProgressSerializer(progress).data if progress else None


class VersionWithProgressSerializer(VersionSerializer):
    progress = serializers.SerializerMethodField(help_text="For its owner, while it validates.")

    class Meta(VersionSerializer.Meta):
        ref_name = "Version"
        fields = [*VersionSerializer.Meta.fields, "progress"]

    @extend_schema_field(MatchProgressSerializer(allow_null=True))
    def get_progress(self, version: BotVersion) -> dict[str, Any] | None:
        return _shown(waiting.of_version(version)) if self._is_open(version) else None


class CauseSerializer(serializers.Serializer):
    cause = serializers.CharField()
    points = serializers.ListField(child=serializers.IntegerField(), help_text="By seat.")


class MatchDetailSerializer(MatchSerializer):
    points = serializers.SerializerMethodField(
        help_text="Where the scores came from. Null if that is not known, or you may not watch."
    )
    progress = serializers.SerializerMethodField(help_text="Null once it is over.")
    waiting_for = serializers.SerializerMethodField(help_text="Why a queued match waits.")
    series = serializers.ListField(
        child=serializers.IntegerField(),
        source="its_series",
        help_text="The ids of its challenge's games or its ladder's set, or its own alone.",
    )

    class Meta(MatchSerializer.Meta):
        fields = [*MatchSerializer.Meta.fields, "waiting_for", "progress", "series", "points"]

    def to_representation(self, match: Match) -> dict[str, Any]:
        self._progress = waiting.of_match(match)
        return super().to_representation(match)

    @extend_schema_field(CauseSerializer(many=True, allow_null=True))
    def get_points(self, match: Match) -> Rows | None:
        return disclosure.points_for(self.context["request"].user, match)

    def get_waiting_for(self, match: Match) -> str:
        return self._progress.waiting_for if self._progress else ""

    @extend_schema_field(MatchProgressSerializer(allow_null=True))
    def get_progress(self, match: Match) -> dict[str, Any] | None:
        return _shown(self._progress)


class ChallengeSerializer(serializers.Serializer):
    game = serializers.CharField(max_length=40, validators=[known_game])
    bots = BotsByName(
        child=BotOrVersion(), max_length=MOST_SEATS, help_text="By seat. `mybot@3` is a version."
    )
    games = serializers.IntegerField(
        required=False, min_value=1, max_value=MOST_GAMES, help_text="Seats rotate between them."
    )
    seed = serializers.CharField(
        required=False, allow_blank=True, help_text="It deals as under `ladder play --seed`."
    )
    options = ObjectField(required=False)
    rules_version = RulesVersionField("By default, the one that the bots compete under.")


class PositionSerializer(serializers.Serializer):
    view = serializers.DictField(help_text="A spectator's view.")
    scores = serializers.ListField(child=serializers.IntegerField())
    decisions = serializers.IntegerField()
    text = serializers.ListField(child=serializers.CharField(), help_text="The latest events.")
    told = serializers.IntegerField(
        required=False, allow_null=True, help_text="How many events there have been in all."
    )


class LiveSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Match.Status.choices)
    position = PositionSerializer(allow_null=True, help_text="Null unless it is under way.")


class LogSerializer(serializers.Serializer):
    seat = serializers.IntegerField()
    bot = serializers.CharField()
    fault = serializers.CharField(allow_null=True)
    fault_detail = serializers.CharField()
    log = serializers.CharField()
    log_lines = serializers.DictField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="By a decision's id: the start and the end of its slice of the log's lines.",
    )
    time_ms = serializers.IntegerField(help_text="What its clock was charged.")
    cpu_ms = serializers.IntegerField(allow_null=True)
    wall_ms = serializers.IntegerField(allow_null=True)
    peak_memory_mb = serializers.IntegerField(allow_null=True)
    worker = serializers.CharField(allow_null=True, help_text="The one that played the match.")
