"""Settings for both deployments. docs/deployment.md lists the variables that they are read from."""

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

PUBLIC_URL = urlsplit(env.str("MILEPOST_URL", "") or "http://localhost")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", PUBLIC_URL.hostname or "", *env.list("MILEPOST_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"{PUBLIC_URL.scheme}://{PUBLIC_URL.netloc}"] if env.str("MILEPOST_URL", "") else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.scheme == "https"

INSTALLED_APPS = [
    "portal",  # first, so that its commands take the place of others of the same name
    "search",
    "records",
    "tagging",
    "ontology",
    "manuals",
    "core",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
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
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a concept with a thousand labels
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024**2  # a corrected section with long tables
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step

LOGIN_URL, LOGIN_REDIRECT_URL = "sign_in", "account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
USE_I18N = False
TIME_ZONE = env.str("MILEPOST_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "pysolr": {"level": "CRITICAL"},  # our backend logs each failure, in one line
    },
}
