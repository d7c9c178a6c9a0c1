from typing import Any

from rest_framework import serializers

from ladder import access
from ladder.access import Act
from ladder.bots.models import LONGEST_FULL_NAME, LONGEST_NOTE, Bot, BotVersion
from ladder.competitions.fields import NAME_HELP, CompetitionField, InACompetition

SET_BY_THE_SITE = ["benched", "benched_by_ruling", "created_at", "deleted_at"]


class BotSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(
        source="owner_name",
        read_only=True,
        allow_null=True,
        help_text="A user; in a competition, a team. Null for house bots.",
    )
    competition = serializers.CharField(source="competition.slug", read_only=True, allow_null=True)
    team = serializers.CharField(source="team.name", read_only=True, allow_null=True)
    reference = serializers.BooleanField(
        source="is_reference", read_only=True, help_text="Whether it is a competition's hosts'."
    )
    version = serializers.IntegerField(
        source="active_version.number", read_only=True, allow_null=True
    )
    online = serializers.BooleanField(read_only=True)
    former_names: serializers.Field = serializers.StringRelatedField(
        many=True, read_only=True, help_text="Oldest first. They lead to it, until it is deleted."
    )

    class Meta:
        model = Bot
        fields = [
            "name",
            "owner",
            "game",
            "kind",
            "description",
            "version",
            "online",
            "benched",
            "benched_by_ruling",
            "created_at",
            "former_names",
            "deleted_at",
            *("competition", "team", "reference", "open_to_challenges", "open_to_people"),
        ]
        read_only_fields = ["name", "game", "kind", *SET_BY_THE_SITE]


class BotChangeSerializer(BotSerializer):
    name = serializers.CharField(
        max_length=LONGEST_FULL_NAME, help_text="The old one still leads to it."
    )


class NewBotSerializer(InACompetition, BotSerializer):
    name = serializers.CharField(max_length=LONGEST_FULL_NAME, help_text=NAME_HELP)
    competition: Any = CompetitionField()
    kind = serializers.ChoiceField([Bot.Kind.HOSTED.value, Bot.Kind.REMOTE.value])
    key = serializers.CharField(
        read_only=True, allow_null=True, help_text="A remote bot's key, shown only this once."
    )

    class Meta(BotSerializer.Meta):
        fields = [*BotSerializer.Meta.fields, "key"]
        read_only_fields = [*SET_BY_THE_SITE, "open_to_challenges", "open_to_people"]


class KeySerializer(serializers.Serializer):
    key = serializers.CharField(help_text="Shown only this once.")
    warning = serializers.CharField(help_text="Set if the bot must reconnect to save a match.")


class VersionSerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="bot.name", read_only=True)
    log = serializers.SerializerMethodField(
        help_text="Why it was rejected. Null unless you own it, or are of the staff."
    )
    note = serializers.SerializerMethodField(help_text="Null for those who cannot see its log.")
    sent_by = serializers.SerializerMethodField(help_text="Null for those who cannot see its log.")
    entry = serializers.SerializerMethodField(help_text="The file that it starts at. As `log`.")
    built = serializers.SerializerMethodField(help_text="How, in words. As `log`.")
    warnings = serializers.SerializerMethodField(help_text="About its files. As `log`.")

    class Meta:
        model = BotVersion
        fields = [
            "bot",
            "number",
            "status",
            "language",
            "sha256",
            "size",
            "cause",
            "log",
            "note",
            "sent_by",
            *("entry", "built", "warnings"),
            "created_at",
        ]
        read_only_fields = fields
        extra_kwargs = {"cause": {"help_text": "If rejected: its fault, or `not-played` for ours."}}

    def _is_open(self, version: BotVersion) -> bool:
        return access.may(self.context["request"].user, Act.INSPECT_BOT, version.bot)

    def get_log(self, version: BotVersion) -> str | None:
        return version.log if self._is_open(version) else None

    def get_note(self, version: BotVersion) -> str | None:
        return version.note if self._is_open(version) else None

    def get_entry(self, version: BotVersion) -> str | None:
        return version.entry if self._is_open(version) else None

    def get_built(self, version: BotVersion) -> str | None:
        return version.built if self._is_open(version) else None

    def get_warnings(self, version: BotVersion) -> list[str] | None:
        return version.warnings if self._is_open(version) else None

    def get_sent_by(self, version: BotVersion) -> str | None:
        return version.sent_by.username if version.sent_by and self._is_open(version) else None


class NoteSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True)


class UploadSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")
    go_live = serializers.BooleanField(
        default=True, help_text="If false, it is validated, and then waits to be activated."
    )
    any_game = serializers.BooleanField(
        default=False, help_text="If true, a bot.toml of another game gets only a warning."
    )
    file = serializers.FileField(
        required=False, help_text="A source file, a zip or a tar.gz. Remote bots send none."
    )
