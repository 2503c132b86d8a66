"""Settings for both deployments. docs/settings.md lists the variables that they are read from."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from portal.home import data_folder, secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "templates").is_dir()
# Where templates/, static/ and samples/ are: inside this package in a wheel, and beside it in a checkout.
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent
HOME = data_folder(Path.home() / ".milepost" if INSTALLED else ASSETS / "data")

DEBUG = env.bool("MILEPOST_DEBUG", False)
SECRET_KEY = env.str("MILEPOST_SECRET_KEY", "") or secret_key(HOME)

HAS_URL = bool(env.str("MILEPOST_URL", ""))
PUBLIC_URL = urlsplit(env.str("MILEPOST_URL", "") or "http://localhost")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", PUBLIC_URL.hostname or "", *env.list("MILEPOST_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"{PUBLIC_URL.scheme}://{PUBLIC_URL.netloc}"] * HAS_URL

# Milepost itself speaks only HTTP, so an https address means that there is a proxy.
IS_HTTPS = PUBLIC_URL.scheme == "https"
PROXIES = int(env.str("MILEPOST_PROXIES", "") or IS_HTTPS)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if IS_HTTPS else None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_SSL_HOST, SECURE_REDIRECT_EXEMPT = PUBLIC_URL.netloc, ["^health/"]
SECURE_HSTS_SECONDS = 365 * 86400 * IS_HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = IS_HTTPS

INSTALLED_APPS = [
    "portal",  # first, so that its commands take the place of others of the same name
    "search",
    "records",
    "tagging",
    "ontology",
    "manuals",
    "core",
    "portal.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "django_htmx",
    "haystack",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "portal.access.middleware.Gate",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.branding.context",
            ]
        },
    }
]

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", ""):
    DATABASES = {"default": {**env.db("DATABASE_URL"), "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "milepost.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Readers never wait in WAL mode. Writers queue at the start of a transaction instead of failing in the middle.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # A batch of tags changes thousands of pages of an index, and the next batch changes the same ones.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA wal_autocheckpoint=30000",
    }
DATABASES["default"]["CONN_MAX_AGE"] = 600
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

SOLR_URL = env.str("SOLR_URL", "")
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "search.backends.solr.SolrEngine", "URL": SOLR_URL, "SILENTLY_FAIL": False}
    if SOLR_URL
    else {"ENGINE": "search.backends.tantivy.TantivyEngine", "PATH": str(HOME / "index"), "SILENTLY_FAIL": False}
}

REDIS_URL = env.str("REDIS_URL", "")
LEASE_SECONDS = int(env.str("MILEPOST_LEASE_SECONDS", "") or 30)
HELPERS = int(env.str("MILEPOST_HELPERS", "") or 3) if REDIS_URL else 0  # jobs that share a large retagging
JOB_SENDER = "portal.celery.send"
JOBS = {
    "import_manual": "manuals.importing.run_import",
    "import_ontology": "ontology.importing.run_import",
    "import_register": "records.registers.run_import",
    "import_records": "records.intake.run_intake",
    "train_types": "records.types.training.run_training",
    "train_fields": "records.values.training.run_training",
    "link": "records.linking.run_linking",
    "reason": "ontology.reasoning.run_reasoner",
    "find_terms": "ontology.discovering.run_term_search",
    "find_clusters": "ontology.discovering.run_clustering",
    "recognise_pictures": "manuals.recognition.run_recognition",
    "embed": "search.meaning.embedding.run_embedding",
    "lexicon": "search.suggesting.lexicon.run_lexicon",
    "score_tests": "search.usage.test_searches.run_scoring",
    "import_labels": "tagging.labels.run_import",
    "train": "tagging.training.run_training",
    "learn": "tagging.training.run_training_if_due",
    "pipeline": "portal.pipeline.advance",
    "help": "portal.pipeline.help_out",
}

# With their titles and priorities. The others follow the pipeline whenever it has caught up.
STANDING_JOBS = {
    "pipeline": ("Tagging and indexing", 10),
    "lexicon": ("Collecting words", -2),
    "score_tests": ("Scoring the test searches", -3),
    "learn": ("Learning from decisions", -4),
    "embed": ("Computing meanings", -5),
}
MODEL_FOLDER = Path(env.str("MILEPOST_MODEL", "") or HOME / "model")

KEY_ATTACHMENTS = [
    "manuals.memos.amendments_of",
    "tagging.resolving.decisions_on",
    "search.usage.best_answers.pins_on",
    "search.usage.test_searches.expectations_of",
]
# Each is called with a register whose rows have changed, or that is about to be deleted, in that transaction.
REGISTER_CHANGED = ["records.values.editing.follow_register", "records.linking.follow_register"]
# Likewise, with a batch of decisions that was made, undone or restored.
BATCH_CHANGED = ["records.values.deciding.follow_batch"]

MEDIA_ROOT = HOME / "files"  # it has no URL: files go out through views that check who is asking
STORAGES = {
    "default": {"BACKEND": "core.storage.WholeFiles"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a concept with a thousand labels
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024**2  # a corrected section with long tables
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step

LOGIN_URL, LOGIN_REDIRECT_URL = "sign_in", "home"
AUTHENTICATION_BACKENDS = ["portal.access.backend.Backend"]
SESSION_COOKIE_AGE = 12 * 3600  # so that what the provider of single sign-on takes away is gone by the next day
PASSWORD_RESET_TIMEOUT = 2 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
globals().update(env.email_url("EMAIL_URL") if SENDS_EMAIL else {})
DEFAULT_FROM_EMAIL = env.str("MILEPOST_FROM_EMAIL", "") or f"milepost@{PUBLIC_URL.hostname}"
EMAIL_TIMEOUT = 10

OIDC_URL = env.str("MILEPOST_OIDC_URL", "").rstrip("/")
OIDC_NAME = env.str("MILEPOST_OIDC_NAME", "") or "your agency account"
OIDC_CLAIM = env.str("MILEPOST_OIDC_CLAIM", "") or "groups"
# Pairs of the provider's group and ours, from "theirs=ours; theirs=ours". Theirs may have = and commas, as in LDAP.
OIDC_GROUPS = [
    (theirs.strip(), ours.strip())
    for theirs, _, ours in (it.rpartition("=") for it in env.str("MILEPOST_OIDC_GROUPS", "").split(";"))
    if theirs
]
INSTALLED_APPS += ["allauth.socialaccount.providers.openid_connect"] * bool(OIDC_URL)
SOCIALACCOUNT_PROVIDERS = {
    "openid_connect": {
        "APP": {
            "provider_id": "agency",
            "client_id": env.str("MILEPOST_OIDC_CLIENT_ID", ""),
            "secret": env.str("MILEPOST_OIDC_SECRET", ""),
            "settings": {
                "server_url": OIDC_URL,
                "oauth_pkce_enabled": True,
                "scope": (env.str("MILEPOST_OIDC_SCOPE", "") or "openid profile email").split(),
            },
        }
    }
}
ACCOUNT_ADAPTER = "portal.access.single_sign_on.Accounts"
SOCIALACCOUNT_ADAPTER = "portal.access.single_sign_on.ProviderAccounts"
ACCOUNT_EMAIL_VERIFICATION, ACCOUNT_UNIQUE_EMAIL = "none", False
SOCIALACCOUNT_LOGIN_ON_GET = True  # the Content-Security-Policy lets no form lead to another host

USE_I18N = False
TIME_ZONE = env.str("MILEPOST_TIME_ZONE", "") or "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "milepost": {"level": (env.str("MILEPOST_LOG_LEVEL", "") or "INFO").upper()},  # sign-ins
        "pysolr": {"level": "CRITICAL"},  # our backend logs each failure, in one line
    },
}
