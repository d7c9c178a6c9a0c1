from rest_framework import serializers


class TallySerializer(serializers.Serializer):
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    tied = serializers.IntegerField()
    lost = serializers.IntegerField()
    forfeited = serializers.IntegerField(help_text="These are among the lost.")
    score = serializers.FloatField(help_text="The mean.")


class BySeatSerializer(TallySerializer):
    players = serializers.IntegerField()
    seat = serializers.IntegerField()


class ByVersionSerializer(TallySerializer):
    version = serializers.IntegerField()


class ByOpponentSerializer(serializers.Serializer):
    opponent = serializers.CharField()
    version = serializers.IntegerField(
        allow_null=True, help_text="Of a house bot. Any other bot's versions count together."
    )
    met = serializers.IntegerField(help_text="Once for each of the opponent's seats.")
    ahead = serializers.IntegerField()
    level = serializers.IntegerField()
    behind = serializers.IntegerField()
    margin = serializers.FloatField(help_text="The bot's score less the opponent's, on average.")


class ByCauseSerializer(serializers.Serializer):
    cause = serializers.CharField()
    own = serializers.FloatField(help_text="The bot's points in a match, on average.")
    rivals = serializers.FloatField(help_text="Those of its average rival in the same matches.")
    difference = serializers.FloatField()


class SummarySerializer(serializers.Serializer):
    window = serializers.IntegerField(help_text="The most matches that are counted.")
    matches = serializers.IntegerField()
    by_opponent = ByOpponentSerializer(many=True, help_text="The most met first.")
    by_seat = BySeatSerializer(many=True)
    by_version = ByVersionSerializer(many=True, help_text="The newest first.")
    matches_with_points = serializers.IntegerField(help_text="Those that `points` is about.")
    points = ByCauseSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField(), help_text="As a list's.")
