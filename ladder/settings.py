"""Django's settings, all from the environment. `docs/settings.md` lists the variables."""

import os
from urllib.parse import urlsplit

import environ

from ladder import buckets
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
STORED_MB_PER_OWNER = env.int("LADDER_STORED_MB_PER_OWNER", 8192)
CHALLENGES_PER_HOUR = env.int("LADDER_CHALLENGES_PER_HOUR", 120)
# How long one may run, beyond its seats' banks.
CHALLENGE_SECONDS = env.int("LADDER_CHALLENGE_SECONDS", 600)
COMPARISON_GAMES_PER_DAY = env.int("LADDER_COMPARISON_GAMES_PER_DAY", 2000)
OPEN_FRIENDLIES_PER_USER = env.int("LADDER_OPEN_FRIENDLIES_PER_USER", 5)
FRIENDLIES_PER_HOUR = env.int("LADDER_FRIENDLIES_PER_HOUR", 20)
FRIENDLY_IDLE_HOURS = env.float("LADDER_FRIENDLY_IDLE_HOURS", 24.0)
TOKENS_PER_USER = 20

# With 0, they are kept for ever.
KEEP_REPLAYS_DAYS = env.int("LADDER_KEEP_REPLAYS_DAYS", 0)
KEEP_LOGS_DAYS = env.int("LADDER_KEEP_LOGS_DAYS", 0)
METRICS_TOKEN = env.str("LADDER_METRICS_TOKEN", "")

INSTALLED_APPS = [
    "ladder.accounts",
    "ladder.competitions",
    "ladder.bots",
    "ladder.matches",
    "ladder.comparisons",
    "ladder.friendlies",
    "ladder.rulings",
    "ladder.ladders",
    "ladder.tournaments",
    "ladder.milestones",
    "ladder.removal",
    "ladder.web",
    "allauth",
    "allauth.account",
    # With or without a provider, so that the tables never depend on settings.
    "allauth.socialaccount",
    "ladder.operations",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ladder.api.limits.RefuseUnfitRequests",
    "ladder.web.receipts.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "ladder.web.content_security.content_security_policy",
    "ladder.api.announce.announce_release",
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
else:
    # A machine that vanishes closes no connection. Without these, a role would wait for a lost
    # server, and the server would hold a lost role's locks, for a quarter of an hour or more.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
        "options": "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=5 -c tcp_user_timeout=30s",
    } | DATABASES["default"].get("OPTIONS", {})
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
STORAGES = {
    "default": buckets.storage(env.str("LADDER_STORAGE", "").strip()),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "ladder.web.game_files.GameFinder",
]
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
if PRODUCTION:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # These are also called from inside the deployment, past the proxy.
    SECURE_REDIRECT_EXEMPT = ["^worker/", "^healthz$", "^readyz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SIGNUP = env.str("LADDER_SIGNUP", "").strip().lower() or "open"
if SIGNUP not in ("open", "approval", "closed"):
    raise environment.CannotServe(f"LADDER_SIGNUP is open, approval or closed, not {SIGNUP!r}.")
vars().update(env.email_url_config(env.str("EMAIL_URL", "") or "consolemail://"))
EMAIL_TIMEOUT = 10
SITE_NAME = "Tabletop Ladder"
DEFAULT_FROM_EMAIL = env.str("LADDER_EMAIL_FROM", "") or f"ladder@{urlsplit(SITE_URL).hostname}"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL, LOGIN_REDIRECT_URL = "account_login", "account"
ACCOUNT_ADAPTER = "ladder.accounts.adapter.Adapter"
ACCOUNT_CHANGE_EMAIL = ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(SITE_URL).scheme
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
# A reset mails whichever address it is given, so that neither a mail server's refusal nor its
# delay shows which have accounts.
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = True
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "change_password": "ladder.accounts.forms.ChangePassword",
    "set_password": "ladder.accounts.forms.SetPassword",
    "reset_password": "ladder.accounts.forms.AskForReset",
    "reset_password_from_key": "ladder.accounts.forms.ResetPassword",
}
ACCOUNT_PREVENT_ENUMERATION = "strict"
# Each limit on an IP address leaves room for a class of 100 behind it, typos and all.
LOGINS_A_MINUTE = 600
ACCOUNT_RATE_LIMITS = {
    "login": f"{LOGINS_A_MINUTE}/m/ip",
    "login_failed": "5/5m/key",
    "login_failed_from_network": "500/30m/ip",
    "confirm_email": "5/5m/key",
    "signup": "600/10m/ip",
    "reset_password": "5/5m/key,300/10m/ip",
    "reset_password_from_key": "600/10m/ip",
}
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ALLAUTH_TRUSTED_PROXY_COUNT = PROXY_COUNT

OIDC_URL = env.str("LADDER_OIDC_URL", "").strip().rstrip("/")
OIDC_CLIENT_ID = env.str("LADDER_OIDC_CLIENT_ID", "").strip()
# Not through `env`, which takes a value that starts with $ for another variable's name.
OIDC_SECRET = os.environ.get("LADDER_OIDC_SECRET", "").strip()
OIDC_NAME = env.str("LADDER_OIDC_NAME", "").strip() or "Single sign-on"
OIDC_TRUST_EMAIL = environment.flag("LADDER_OIDC_TRUST_EMAIL")
if len({bool(OIDC_URL), bool(OIDC_CLIENT_ID), bool(OIDC_SECRET)}) > 1:
    raise environment.CannotServe(
        "Set all of LADDER_OIDC_URL, LADDER_OIDC_CLIENT_ID and LADDER_OIDC_SECRET, or none."
    )
# TLS is what proves that an ID token is the provider's.
if OIDC_URL and not OIDC_URL.startswith("https://" if PRODUCTION else ("https://", "http://")):
    raise environment.CannotServe(f"LADDER_OIDC_URL is an https:// address, not {OIDC_URL!r}.")
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "ladder.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["ladder.api.permissions.AskThePolicy"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "ladder.api.bodies.ShallowJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "ladder.api.bodies.IgnoreAccept",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "ladder.api.paging.NewestFirst",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "ladder.api.views.Schema",
    "DEFAULT_THROTTLE_RATES": {"login": f"{LOGINS_A_MINUTE}/min"},
    "EXCEPTION_HANDLER": "ladder.api.errors.explain",
    "NUM_PROXIES": PROXY_COUNT,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tabletop Ladder",
    "DESCRIPTION": "Bots, contests and matches. Outside private competitions, results are public.",
    "VERSION": "1",
    "AUTHENTICATION_WHITELIST": ["ladder.accounts.authentication.BearerAuthentication"],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "ladder.api.schema.add_refusals",
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_NAME_OVERRIDES": {
        "BotKind": "ladder.bots.models.Bot.Kind",
        "OwnedBotKind": ["hosted", "remote"],
        "VersionStatus": "ladder.bots.models.BotVersion.Status",
        "RulingKind": "ladder.rulings.models.Ruling.Kind",
        "MatchStatus": "ladder.matches.models.Match.Status",
        "SeasonStatus": "ladder.ladders.models.Season.Status",
        "LadderEntryStatus": "ladder.ladders.models.Entry.Status",
        "TournamentStatus": "ladder.tournaments.models.Tournament.Status",
        "TournamentEntryStatus": "ladder.tournaments.models.Entry.Status",
        "MilestoneStatus": "ladder.milestones.models.Milestone.Status",
        "TableStatus": "ladder.tournaments.models.Table.Status",
    },
}

LOGGING_CONFIG = "workers.logs.configure"
LOGGING = {"loggers": {"django": {"level": "ERROR"}, "botocore": {"level": "WARNING"}}}
