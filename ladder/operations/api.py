from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.bots.models import LONGEST_NAME, WorkerKey
from ladder.competitions.fields import CompetitionField
from ladder.operations import worker_keys
from ladder.rulings.serializers import ReasonSerializer


class WorkerSerializer(serializers.ModelSerializer):
    competition = serializers.CharField(source="competition.slug", allow_null=True)
    seen_at = serializers.DateTimeField(allow_null=True, help_text="Null unless it called lately.")

    class Meta:
        model = WorkerKey
        fields = ["name", "competition", "created_at", "revoked_at", "seen_at"]


class WorkerDetailSerializer(WorkerSerializer):
    attempts = serializers.SerializerMethodField(
        help_text="Counts by status, and by what became of results that were to be played again."
    )

    class Meta(WorkerSerializer.Meta):
        fields = [*WorkerSerializer.Meta.fields, "attempts"]

    @extend_schema_field(serializers.DictField(child=serializers.IntegerField()))
    def get_attempts(self, key: WorkerKey) -> dict[str, int]:
        return worker_keys.record_of(key)


class NewWorkerSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    competition = CompetitionField()
    key = serializers.CharField(read_only=True, help_text="Shown only this once.")


class WorkerRecallSerializer(ReasonSerializer):
    since = serializers.DateTimeField(required=False, help_text="Only matches that ended since.")


class Workers(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """The workers that have keys of their own."""

    queryset = WorkerKey.objects.all()
    lookup_field = "name"
    acts = dict.fromkeys(["list", "retrieve", "create", "revoke", "play_again"], Act.MANAGE_WORKERS)

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return WorkerSerializer if self.action == "list" else WorkerDetailSerializer

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return worker_keys.listed(self.request.user)

    def get_object(self) -> WorkerKey:
        return worker_keys.find(self.request.user, self.kwargs["name"])

    @extend_schema(request=NewWorkerSerializer, responses={201: NewWorkerSerializer})
    def create(self, request: Request) -> Response:
        """Make a key, for the worker's LADDER_WORKER_TOKEN."""
        given = valid(NewWorkerSerializer(data=request.data, context={"request": request}))
        key, secret = worker_keys.add(request.user, **given)
        slug = key.competition.slug if key.competition else None
        return Response({"name": key.name, "competition": slug, "key": secret}, status=201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def revoke(self, request: Request, name: str) -> Response:
        """Turn it away, for good. Its results stand."""
        worker_keys.revoke(request.user, self.get_object())
        return self.retrieve(request)

    @extend_schema(request=WorkerRecallSerializer)
    @action(["post"], detail=True, url_path="play-again")
    def play_again(self, request: Request, name: str) -> Response:
        """Revoke it, and have its matches in contests played again, in the background."""
        key, given = self.get_object(), valid(WorkerRecallSerializer(data=request.data))
        worker_keys.play_again(user_of(request), key, **given)
        return self.retrieve(request)


router = routers.SimpleRouter()
router.register("workers", Workers)
urlpatterns = router.urls
