"""Django's settings, all from the environment. `docs/operating.md` lists the variables."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from graphs.engine.phrases import Failure
from graphs.providers.presets import PROTOCOL_TITLES
from graphs.providers.prices import own_rates
from provod.secret import secret_key

env = environ.Env()

_package = Path(__file__).resolve().parent
# A wheel carries the templates, static files, translations and examples inside the package.
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent
DATA_DIR = Path(env.str("PROVOD_DATA_DIR", "") or user_data_path("provod")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.str("PROVOD_SECRET_KEY", "") or secret_key(DATA_DIR)
DEBUG = env.bool("PROVOD_DEBUG", False)

# The address that people use, where a proxy stands in front.
PUBLIC_URL = env.str("PROVOD_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
PUBLIC_HOSTS = env.list("PROVOD_ALLOWED_HOSTS", default=[]) + ([_public.hostname] if _public.hostname else [])
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *PUBLIC_HOSTS]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
FORCE_SCRIPT_NAME = _public.path or None
# `serve` opens it when only this machine can connect. Otherwise the first account needs the link printed at start.
OPEN_SETUP = False
OPEN_SIGNUP = env.bool("PROVOD_OPEN_SIGNUP", False)
REQUESTS_PER_SECOND = env.int("PROVOD_REQUESTS_PER_SECOND", 500)
ALLOWED_NETWORKS = env.list("PROVOD_ALLOWED_NETWORKS", default=[])

if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Subdomains and preloading are for the domain's owner to decide, not for one app on it.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "provod",
    "chat",
    "graphs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "provod.middleware.ReleaseConnection",
    "django.middleware.security.SecurityMiddleware",
    "provod.middleware.FormsAreUtf8",
    "provod.middleware.ContentSecurityPolicy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "provod.middleware.RequestRate",
    "provod.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "provod.middleware.NoStalePages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "provod.middleware.ShareConnections",
]
ROOT_URLCONF = "provod.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "graphs.teams.views.members.navigation",
                "chat.inbox.views.top_bar",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "graphs.templatetags.provod"],
        },
    }
]

LOCK_SECONDS = env.int("PROVOD_LOCK_SECONDS", 15)
_sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "provod.sqlite3"}
DATABASES = {"default": env.db() if env.str("DATABASE_URL", "") else _sqlite}
if DATABASES["default"]["ENGINE"] == _sqlite["ENGINE"]:
    # Without these, writers that meet fail with "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA temp_store=MEMORY; PRAGMA journal_size_limit=8000000",
        "timeout": LOCK_SECONDS,
        "transaction_mode": "IMMEDIATE",
    }
# Where DATABASE_URL is a pooler in transaction mode: PostgreSQL itself, for what needs a session.
DATABASE_DIRECT_URL = env.str("DATABASE_DIRECT_URL", "")
REDIS_URL = env.str("REDIS_URL", "")
# With both, any number of processes share the work. Otherwise this one does it all.
CLUSTERED = bool(REDIS_URL) and DATABASES["default"]["ENGINE"] == "django.db.backends.postgresql"
if REDIS_URL and not CLUSTERED:
    raise ImproperlyConfigured("REDIS_URL is for several processes, which also need PostgreSQL in DATABASE_URL.")
if CLUSTERED:
    INSTALLED_APPS.append("procrastinate.contrib.django")
if env.str("PROVOD_PROTOCOL", "").strip() not in ("", *PROTOCOL_TITLES):
    raise ImproperlyConfigured(f"PROVOD_PROTOCOL must be one of: {', '.join(PROTOCOL_TITLES)}.")
try:
    own_rates(env.str("PROVOD_PRICES", "").replace(";", "\n"))
except Failure:
    raise ImproperlyConfigured("PROVOD_PRICES must be MODEL INPUT OUTPUT [CACHED], with ; between models.") from None
if not re.fullmatch(r"([1-9][0-9]{0,3})?", env.str("PROVOD_CALLS_AT_ONCE", "").strip()):
    raise ImproperlyConfigured("PROVOD_CALLS_AT_ONCE must be a whole number from 1 to 9999.")
TRACE_DAYS = env.int("PROVOD_TRACE_DAYS", 0)
ATTACHMENT_MEGABYTES = env.int("PROVOD_ATTACHMENT_MEGABYTES", 1_000)
DRAIN_SECONDS = env.float("PROVOD_DRAIN_SECONDS", 25)
TAKEOVER_SECONDS = env.float("PROVOD_TAKEOVER_SECONDS", 15)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "graphs.pages.errors.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 30_000_000  # an attachment of 20 MB, in Base64
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000  # copying names every selected node

OIDC_ISSUER = env.str("PROVOD_OIDC_ISSUER", "").strip()
OIDC_CLIENT_ID = env.str("PROVOD_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = env.str("PROVOD_OIDC_CLIENT_SECRET", "")
OIDC_NAME = env.str("PROVOD_OIDC_NAME", "") or urlsplit(OIDC_ISSUER).hostname
OIDC_DOMAINS = [name.strip().lower().removeprefix("@") for name in env.list("PROVOD_OIDC_DOMAINS", default=[])]
OIDC_TEAM = env.str("PROVOD_OIDC_TEAM", "").strip()
OIDC_ROLE = env.str("PROVOD_OIDC_ROLE", "").strip().lower() or "chat"
PASSWORD_SIGN_IN = env.bool("PROVOD_PASSWORD_SIGN_IN", True)
if OIDC_ISSUER and not (OIDC_NAME and OIDC_CLIENT_ID):
    raise ImproperlyConfigured("PROVOD_OIDC_ISSUER must be a URL, and needs PROVOD_OIDC_CLIENT_ID.")
if not (PASSWORD_SIGN_IN or OIDC_ISSUER):
    raise ImproperlyConfigured("With PROVOD_PASSWORD_SIGN_IN off and no PROVOD_OIDC_ISSUER, nobody could sign in.")
if OIDC_TEAM and not OIDC_TEAM.isdecimal():
    raise ImproperlyConfigured("PROVOD_OIDC_TEAM must be a team's number, as in the address of its page.")
if OIDC_ROLE not in ("chat", "viewer", "editor"):
    raise ImproperlyConfigured("PROVOD_OIDC_ROLE must be one of: chat, viewer, editor.")

# A mailed link needs the public address.
MAIL_CONFIGURED = bool(env.str("EMAIL_URL", "") and PUBLIC_URL)
if MAIL_CONFIGURED:
    vars().update(env.email("EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("PROVOD_MAIL_FROM", f"provod@{_public.hostname}")
    EMAIL_TIMEOUT = 20

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ru", "Русский")]
LOCALE_PATHS = [ASSETS_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

STATIC_URL = f"{_public.path}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STATIC_ROOT = DATA_DIR / "provod-collected-static"  # emptied when it is filled, so its name must be nobody else's
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "provod.static_files.HashedModules"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"outages": {"()": "graphs.infra.outages.OneLineForAnOutage"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},  # it warns of each try to connect, and Provod of the outage itself
        **{name: {"level": env.str("PROVOD_LOG_LEVEL", "INFO").upper()} for name in ("provod", "chat", "graphs")},
    },
}
