from rest_framework import serializers

from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot, BotVersion

SET_BY_THE_SITE = ["benched", "benched_by_ruling", "created_at", "deleted_at"]


class BotSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(
        source="owner.username", read_only=True, allow_null=True, help_text="Null for house bots."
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
        ]
        read_only_fields = ["name", "game", "kind", *SET_BY_THE_SITE]


class BotChangeSerializer(BotSerializer):
    name = serializers.CharField(max_length=60, help_text="The old one still leads to it.")


class NewBotSerializer(BotSerializer):
    kind = serializers.ChoiceField([Bot.Kind.HOSTED.value, Bot.Kind.REMOTE.value])
    key = serializers.CharField(
        read_only=True, allow_null=True, help_text="A remote bot's key, shown only this once."
    )

    class Meta(BotSerializer.Meta):
        fields = [*BotSerializer.Meta.fields, "key"]
        read_only_fields = SET_BY_THE_SITE


class KeySerializer(serializers.Serializer):
    key = serializers.CharField(help_text="Shown only this once.")
    warning = serializers.CharField(help_text="Set if the bot must reconnect to save a match.")


class VersionSerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="bot.name", read_only=True)
    log = serializers.SerializerMethodField(
        help_text="Why it was rejected. Null unless you are its owner or an organiser."
    )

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
            "created_at",
        ]
        read_only_fields = fields
        extra_kwargs = {"cause": {"help_text": "If rejected: its fault, or `not-played` for ours."}}

    def get_log(self, version: BotVersion) -> str | None:
        allowed = access.may(self.context["request"].user, Act.INSPECT_BOT, version.bot)
        return version.log if allowed else None


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField(
        required=False, help_text="A source file, a zip or a tar.gz. Remote bots send none."
    )
