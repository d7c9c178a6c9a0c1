from typing import Any

import django_filters
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ladder import access
from ladder.access import Act
from ladder.accounts.api import user_of
from ladder.api.bodies import valid
from ladder.api.views import Visible
from ladder.bots import services, uploads
from ladder.bots.models import Bot, BotVersion
from ladder.bots.serializers import (
    BotSerializer,
    KeySerializer,
    NewBotSerializer,
    NoteSerializer,
    UploadSerializer,
    VersionSerializer,
)
from ladder.competitions.fields import ByCompetition


class FoundByBot(viewsets.GenericViewSet):
    """For entries, which their bot's name stands for in an address."""

    lookup_field = "bot__name"
    lookup_url_kwarg = "bot"

    def bot(self) -> Bot:
        return Bot.objects.find(self.request.user, self.kwargs["bot"])

    def get_object(self) -> Any:
        return get_object_or_404(self.filter_queryset(self.get_queryset()), bot=self.bot())


class BotFilter(ByCompetition):
    owner = django_filters.CharFilter("owner__username", "iexact")
    team = django_filters.CharFilter("team__name", "iexact")

    class Meta:
        model = Bot
        fields = ["game", "kind"]


# `ladder.removal.api` adds to this and to `Versions`, and routes both.
class Bots(Visible):
    queryset = Bot.objects.select_related(
        "owner", "team", "competition", "active_version", "presence"
    )
    serializer_class = BotSerializer
    filterset_class = BotFilter
    lookup_field = "name"
    acts = {"create": Act.REGISTER_BOT, "key": Act.CHANGE_BOT}

    def filter_queryset(self, queryset: Any) -> QuerySet:
        return super().filter_queryset(queryset.listed().prefetch_related("former_names"))

    @extend_schema(request=NewBotSerializer, responses={201: NewBotSerializer})
    def create(self, request: Request) -> Response:
        given = valid(NewBotSerializer(data=request.data, context={"request": request}))
        bot, key = services.register_bot(user_of(request), **given)
        return Response({**BotSerializer(bot).data, "key": key}, status=201)

    @extend_schema(request=None, responses=KeySerializer)
    @action(["post"], detail=True)
    def key(self, request: Request, name: str) -> Response:
        """Replace a remote bot's key."""
        bot = self.get_object()
        key = services.rotate_key(request.user, bot)
        return Response({"key": key, "warning": services.key_warning(bot)})


@extend_schema(parameters=[OpenApiParameter("name", str, "path")])
class Versions(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    queryset = BotVersion.objects.select_related("bot", "sent_by")
    serializer_class = VersionSerializer
    lookup_field = "number"
    lookup_value_regex = "[0-9]{1,9}"
    acts = {
        **dict.fromkeys(["create", "partial_update", "activate"], Act.CHANGE_BOT),
        "source": Act.INSPECT_BOT,
    }

    def bot(self) -> Bot:
        return Bot.objects.find(self.request.user, self.kwargs["name"])

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return queryset.filter(bot=self.bot())

    def get_object(self) -> BotVersion:
        bot = self.bot()
        try:
            return super().get_object()
        except Http404:
            raise Http404(f"{bot} has no version {self.kwargs['number']}.") from None

    @extend_schema(request={"multipart/form-data": UploadSerializer})
    def create(self, request: Request, name: str) -> Response:
        """Submit a version. A hosted bot's replaces the active one once it has validated."""
        bot = self.bot()
        # Before the file is read.
        access.require(request.user, Act.CHANGE_BOT, bot)
        given = valid(UploadSerializer(data=request.data))
        version = uploads.submit_version(request.user, bot, given.pop("file", None), **given)
        return Response(self.get_serializer(version).data, status=201)

    @extend_schema(request=NoteSerializer)
    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Change its note."""
        version = self.get_object()
        given = valid(NoteSerializer(data=request.data, partial=True))
        services.set_note(request.user, version, given.get("note", version.note))
        return Response(self.get_serializer(version).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def activate(self, request: Request, **kwargs: Any) -> Response:
        """Make this version the one that plays: roll back to it, or have it go live."""
        version = self.get_object()
        services.roll_back(request.user, version)
        return Response(self.get_serializer(version).data)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def source(self, request: Request, **kwargs: Any) -> FileResponse:
        version = self.get_object()
        access.require(request.user, Act.INSPECT_BOT, version.bot)
        if version.is_removed:
            raise Http404(f"{version} is removed.")
        if not version.file:
            raise Http404(f"{version.bot} is a {version.bot.kind} bot: we hold no source of it.")
        name = f"{version.bot}-v{version.number}.zip"
        return FileResponse(version.file.open(), as_attachment=True, filename=name)
