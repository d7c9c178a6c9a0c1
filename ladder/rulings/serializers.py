from rest_framework import serializers

from ladder.rulings.models import LONGEST_REASON, Ruling
from ladder.rulings.record import NO_REASON


class RulingSerializer(serializers.ModelSerializer):
    bot = serializers.CharField(source="bot.name", allow_null=True)
    organiser = serializers.CharField(source="organiser.username")
    reversed_by = serializers.CharField(source="reversed_by.username", allow_null=True)

    class Meta:
        model = Ruling
        fields = [
            *("id", "kind", "match", "replacement", "bot", "reason", "organiser", "created_at"),
            *("reversal_reason", "reversed_by", "reversed_at"),
        ]


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=LONGEST_REASON, help_text="Shown to everyone.")


class OptionalReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(
        max_length=LONGEST_REASON, default=NO_REASON, help_text="Shown to everyone."
    )
