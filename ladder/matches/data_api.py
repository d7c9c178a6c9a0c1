import io

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ladder import access
from ladder.access import Act
from ladder.api.bodies import valid
from ladder.bots.models import Bot
from ladder.matches import data_folders
from ladder.matches.models import DataFolder


class DataFolderSerializer(serializers.ModelSerializer):
    class Meta:
        model = DataFolder
        fields = ["files", "size", "changed_at"]


class DataUploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A zip, a tar.gz, or the folder's only file.")


class Data(APIView):
    acts = {"GET": Act.INSPECT_BOT, "POST": Act.CHANGE_BOT, "DELETE": Act.CHANGE_BOT}

    @extend_schema(responses=DataFolderSerializer)
    def get(self, request: Request, name: str) -> Response:
        """What its data folder holds."""
        folder = data_folders.described(request.user, Bot.objects.find(request.user, name))
        return Response(DataFolderSerializer(folder).data)

    @extend_schema(
        request={"multipart/form-data": DataUploadSerializer}, responses=DataFolderSerializer
    )
    def post(self, request: Request, name: str) -> Response:
        """Replace all of its data folder."""
        bot = Bot.objects.find(request.user, name)
        # Before the file is read.
        access.require(request.user, Act.CHANGE_BOT, bot)
        upload = valid(DataUploadSerializer(data=request.data))["file"]
        return Response(DataFolderSerializer(data_folders.replace(request.user, bot, upload)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Empty its data folder."""
        data_folders.replace(request.user, Bot.objects.find(request.user, name), None)
        return Response(status=204)


class DataArchive(APIView):
    acts = {"GET": Act.INSPECT_BOT}

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str) -> FileResponse:
        """Its data folder, as a zip."""
        bot = Bot.objects.find(request.user, name)
        archive = io.BytesIO(data_folders.download(request.user, bot))
        return FileResponse(archive, as_attachment=True, filename=f"{bot}-data.zip")


urlpatterns = [
    path("bots/<str:name>/data/", Data.as_view()),
    path("bots/<str:name>/data.zip", DataArchive.as_view(), name="bot_data_zip"),
]
