from typing import Any, cast

from django.conf import settings
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import generics, mixins, routers, serializers, viewsets
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle, SimpleRateThrottle

from ladder import access
from ladder.access import Act
from ladder.accounts import addresses, passwords, services
from ladder.accounts.models import TOKEN_NAME_LENGTH, Notice, User, printable
from ladder.api.bodies import valid
from ladder.api.paging import whole_list


def user_of(request: Request) -> User:
    """The caller, in a view whose permissions have already turned strangers away."""
    return cast(User, request.user)


class UserSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="username")
    organiser = serializers.BooleanField(source="is_organiser")
    convener = serializers.BooleanField(source="is_convener", help_text="May create competitions.")

    class Meta:
        model = User
        fields = ["name", "organiser", "convener"]


class NoticeSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField(help_text="The page that has more, if one has.")

    class Meta:
        model = Notice
        fields = ["id", "text", "link", "created_at", "read"]

    def get_link(self, notice: Notice) -> str | None:
        return settings.SITE_URL + notice.link if notice.link else None


class LoginSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=40, write_only=True)
    password = serializers.CharField(
        max_length=passwords.LONGEST, write_only=True, trim_whitespace=False
    )
    token_name = serializers.CharField(
        max_length=TOKEN_NAME_LENGTH,
        validators=[printable],
        required=False,
        allow_blank=True,
        write_only=True,
        help_text="What the token is for, to tell it from your others.",
    )
    token = serializers.CharField(read_only=True, help_text="Shown only this once.")


class TokenSerializer(serializers.ModelSerializer):
    prefix = serializers.CharField(source="token_key")
    created_at = serializers.DateTimeField(source="created")
    name = serializers.SerializerMethodField()
    last_used_at = serializers.DateTimeField(
        source="details.last_used_at", allow_null=True, help_text="Up to five minutes behind."
    )

    class Meta:
        model = AuthToken
        fields = ["prefix", "name", "created_at", "last_used_at"]

    def get_name(self, token: AuthToken) -> str:
        return token.details.name if hasattr(token, "details") else ""


class EmailSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["email"]
        extra_kwargs = {"email": {"required": True, "help_text": "Empty for none."}}


class ConvenerSerializer(serializers.Serializer):
    convener = serializers.BooleanField(source="is_convener", help_text="May create competitions.")


class LoginThrottle(SimpleRateThrottle):
    scope = "login"

    def get_cache_key(self, request: Request, view: Any) -> str:
        return f"login-{self.get_ident(request)}"


class Me(generics.RetrieveAPIView):
    serializer_class = UserSerializer
    acts = dict.fromkeys(["GET", "HEAD"], Act.USE_ACCOUNT)

    def get_object(self) -> User:
        return user_of(self.request)


class OfAUser(generics.RetrieveAPIView):
    acts = dict.fromkeys(["GET", "HEAD", "PUT"], Act.MANAGE_USERS)

    def get_object(self) -> User:
        return get_object_or_404(User.objects.not_erased(), username__iexact=self.kwargs["name"])


class Convener(OfAUser):
    serializer_class = ConvenerSerializer

    def put(self, request: Request, name: str) -> Response:
        """Let a user create competitions, or stop them."""
        person, given = self.get_object(), valid(ConvenerSerializer(data=request.data))
        services.let_convene(request.user, person, given["is_convener"])
        return Response(ConvenerSerializer(person).data)


class Email(OfAUser):
    serializer_class = EmailSerializer

    def put(self, request: Request, name: str) -> Response:
        """Set where a user's password resets go. It needs no confirmation."""
        person = self.get_object()
        addresses.set_email(
            request.user, person, valid(EmailSerializer(data=request.data))["email"]
        )
        return Response(EmailSerializer(person).data)


class Notices(mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = Notice.objects.all()
    serializer_class = NoticeSerializer
    acts = {"list": Act.USE_ACCOUNT}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return access.visible(self.request.user, queryset)


class Tokens(mixins.DestroyModelMixin, viewsets.GenericViewSet):
    queryset = AuthToken.objects.select_related("details").order_by("-created")
    serializer_class = TokenSerializer
    lookup_field = "token_key"
    lookup_url_kwarg = "prefix"
    acts = {"create": Act.LOG_IN, "list": Act.USE_ACCOUNT, "destroy": Act.USE_ACCOUNT}

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        return access.visible(self.request.user, queryset)

    def get_throttles(self) -> list[BaseThrottle]:
        return [LoginThrottle()] if self.action == "create" else []

    def list(self, request: Request) -> Response:
        return whole_list(TokenSerializer, self.filter_queryset(self.get_queryset()))

    @extend_schema(request=LoginSerializer, responses={201: LoginSerializer})
    def create(self, request: Request) -> Response:
        """Exchange a name and a password for an API token."""
        given = valid(LoginSerializer(data=request.data))
        if not (user := passwords.user_with(request._request, given["name"], given["password"])):
            raise AuthenticationFailed("The name or the password is wrong.")
        token = services.issue_token(user, given.get("token_name", ""))
        return Response({"token": token}, status=201)


router = routers.SimpleRouter()
router.register("notices", Notices)
router.register("tokens", Tokens)
urlpatterns = [
    path("me/", Me.as_view()),
    path("users/<str:name>/email/", Email.as_view()),
    path("users/<str:name>/convener/", Convener.as_view()),
    *router.urls,
]
