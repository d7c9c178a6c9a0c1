"""Django's settings, all from the environment. `docs/settings.md` lists the variables."""

from urllib.parse import urlsplit

import environ

from workers import environment

env = environ.Env()

PRODUCTION = environment.production()
DATA_FOLDER = environment.data_folder()
SECRET_KEY = environment.secret("LADDER_SECRET_KEY")
WORKER_TOKEN = environment.worker_token()
# The addresses that users are given: of the site, and of the gateway that their bots dial.
SITE_URL = environment.service_url()
GATEWAY_ADDRESS = environment.setting("LADDER_GATEWAY_ADDRESS", "127.0.0.1:50051")

# A match whose worker has been silent for this long is played again.
LEASE_SECONDS = env.float("LADDER_LEASE_SECONDS", 30.0)
MAX_ATTEMPTS = env.int("LADDER_MAX_ATTEMPTS", 3)
# How long a match waits for a remote bot that is offline, before it starts without it.
NO_SHOW_SECONDS = env.float("LADDER_NO_SHOW_SECONDS", 60.0)
# The languages that uploads may be in. With none listed, those that the workers have.
LANGUAGES_OFFERED = environment.names("LADDER_LANGUAGES")

BOTS_PER_OWNER = env.int("LADDER_BOTS_PER_OWNER", 20)
UPLOAD_MB = env.int("LADDER_UPLOAD_MB", 128)
UPLOADS_PER_HOUR = env.int("LADDER_UPLOADS_PER_HOUR", 30)
CHALLENGES_PER_HOUR = env.int("LADDER_CHALLENGES_PER_HOUR", 120)
TOKENS_PER_USER = 20

INSTALLED_APPS = [
    "ladder.accounts",
    "ladder.bots",
    "ladder.matches",
    "ladder.ladders",
    "ladder.tournaments",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "drf_spectacular",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ladder.api.limits.refuse_unfit_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "ladder.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False

if database_url := environment.setting("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url_config(database_url)}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "ladder.sqlite3"}
    }
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Several processes write. Without IMMEDIATE, a transaction that reads first fails at once.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=NORMAL;",
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits count here, so that they hold across web processes and outlive the broker.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

MEDIA_ROOT = DATA_FOLDER / "files"
STATIC_URL = "/static/"
# Served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ALLOWED_HOSTS = [
    urlsplit(SITE_URL).hostname,
    "localhost",
    "127.0.0.1",
    *environment.names("LADDER_ALLOWED_HOSTS"),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
# How many proxies stand in front of the web processes, each adding to X-Forwarded-For.
PROXY_COUNT = env.int("LADDER_PROXY_COUNT", 1 if PRODUCTION else 0)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "ladder.api.limits.ShallowJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "ladder.api.paging.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_RATES": {"login": "10/min"},
    "EXCEPTION_HANDLER": "ladder.api.errors.explain",
    "NUM_PROXIES": PROXY_COUNT,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tabletop Ladder",
    "DESCRIPTION": "Bots, ladders, tournaments and matches. Results are public to read.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_NAME_OVERRIDES": {
        "BotKind": "ladder.bots.models.Bot.Kind",
        "VersionStatus": "ladder.bots.models.BotVersion.Status",
        "MatchStatus": "ladder.matches.models.Match.Status",
        "SeasonStatus": "ladder.ladders.models.Season.Status",
        "LadderEntryStatus": "ladder.ladders.models.Entry.Status",
        "TournamentStatus": "ladder.tournaments.models.Tournament.Status",
        "TournamentEntryStatus": "ladder.tournaments.models.Entry.Status",
        "TableStatus": "ladder.tournaments.models.Table.Status",
    },
}

LOGGING_CONFIG = "workers.logs.configure"
LOGGING = {"loggers": {"django": {"level": "ERROR"}}}
