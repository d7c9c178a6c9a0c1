from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from ladder.bots.models import Bot
from ladder.ladders import matchmaker, standings
from ladder.ladders.models import Entry, HeadToHead, Ladder, LedgerLine, Season, VersionFit
from ladder.matches.models import Match
from ladder.matches.serializers import BotByName, ContestSerializer, RulesVersionField
from ladder.rulings.serializers import ReasonSerializer


class SeasonSerializer(serializers.ModelSerializer):
    terms = serializers.DictField(read_only=True, help_text="Those in force, or at its close.")
    correcting = serializers.BooleanField(
        source="is_being_corrected",
        read_only=True,
        help_text="Whether a ruling or a rebuild is still working through the ledger.",
    )

    class Meta:
        model = Season
        fields = [
            "number",
            "status",
            "terms",
            "rated_matches",
            "correcting",
            "opened_at",
            "frozen_at",
            "closed_at",
            "fitted_at",
        ]


class LadderSerializer(ContestSerializer):
    season = SeasonSerializer(read_only=True, help_text="The latest.")

    class Meta:
        model = Ladder
        fields = [
            "slug",
            "competition",
            "title",
            "description",
            "game",
            "rules_version",
            "options",
            "table_size",
            "clock",
            "memory_mb",
            "kinds",
            "data_folders",
            "one_per_owner",
            "shared_deals",
            "paused",
            "matches_per_hour",
            "idle_matches_per_hour",
            "max_waiting",
            "matches_per_bot",
            "season",
            "created_at",
        ]
        # Without a default, a form that leaves the box out would switch it off.
        extra_kwargs = {"one_per_owner": {"default": True}}


class LadderDetailSerializer(LadderSerializer):
    waiting_for = serializers.SerializerMethodField(
        help_text="Why it cannot form a table right now; empty if it can."
    )

    class Meta(LadderSerializer.Meta):
        fields = [*LadderSerializer.Meta.fields, "waiting_for"]

    def get_waiting_for(self, ladder: Ladder) -> str:
        return matchmaker.why_not_pairing(ladder, timezone.now())


class SeasonQuerySerializer(serializers.Serializer):
    season = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="The latest, unless given."
    )


class NextSeasonSerializer(serializers.Serializer):
    rules_version = RulesVersionField("By default, that of the season before.")


class NewLadderEntrySerializer(serializers.Serializer):
    bot = BotByName()


class LadderEntrySerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner_name", allow_null=True)
    version = serializers.IntegerField(source="version.number", allow_null=True)
    left_out = serializers.SerializerMethodField(help_text="Why it is not paired; empty if it is.")

    class Meta:
        model = Entry
        fields = [
            "bot",
            "owner",
            "version",
            "status",
            "elo",
            "games",
            "wins",
            "forfeits",
            "placements_left",
            "left_out",
            "entered_at",
        ]

    def get_left_out(self, entry: Entry) -> str:
        return matchmaker.why_left_out(entry)


class VersionFitSerializer(serializers.ModelSerializer):
    version = serializers.IntegerField(source="version.number")

    class Meta:
        model = VersionFit
        fields = ["version", "games", "fit", "low", "high", "group"]


class LadderEntryDetailSerializer(LadderEntrySerializer):
    fits = serializers.SerializerMethodField(help_text="Of each version that has played.")

    class Meta(LadderEntrySerializer.Meta):
        fields = [*LadderEntrySerializer.Meta.fields, "fits"]

    @extend_schema_field(VersionFitSerializer(many=True))
    def get_fits(self, entry: Entry) -> Any:
        return VersionFitSerializer(standings.version_fits(entry), many=True).data


class LadderStandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField(help_text="By Elo, or by the fit once the season has closed.")
    bot = serializers.CharField()
    owner = serializers.CharField(allow_null=True)
    kind = serializers.ChoiceField(Bot.Kind.choices)
    version = serializers.IntegerField(allow_null=True)
    elo = serializers.FloatField()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    forfeits = serializers.IntegerField()
    fit = serializers.FloatField(allow_null=True, help_text="Null until the version has played.")
    low = serializers.FloatField(allow_null=True, help_text="Of the fit's 95% interval.")
    high = serializers.FloatField(allow_null=True)
    fit_games = serializers.IntegerField(allow_null=True)
    fit_group = serializers.IntegerField(
        allow_null=True, help_text="Fits compare only within a group. Most ladders have one: 0."
    )
    benched = serializers.CharField(help_text="Why; empty if it is not.")


class HistoryPointSerializer(serializers.Serializer):
    nth = serializers.IntegerField(help_text="Which of the bot's matches this season.")
    match = serializers.IntegerField()
    finished_at = serializers.DateTimeField()
    version = serializers.IntegerField()
    place = serializers.IntegerField()
    void = serializers.BooleanField()
    elo = serializers.FloatField(help_text="After the match.")


class HeadToHeadSerializer(serializers.ModelSerializer):
    opponent = serializers.CharField(source="opponent.bot.name")

    class Meta:
        model = HeadToHead
        fields = ["opponent", "wins", "ties", "losses"]


class LedgerLineSerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="version.bot.name")
    version = serializers.IntegerField(source="version.number")

    class Meta:
        model = LedgerLine
        fields = [
            "id",
            "match",
            "seat",
            "bot",
            "version",
            "place",
            "forfeit",
            "void",
            "elo_before",
            "elo_after",
        ]


class VisibleMatch(serializers.PrimaryKeyRelatedField):
    def get_queryset(self) -> QuerySet[Match]:
        return Match.objects.visible_to(self.context["request"].user)


class VoidSerializer(ReasonSerializer):
    match = VisibleMatch(pk_field=serializers.IntegerField(min_value=1))
