"""The least that stock Haystack needs: no middleware, no accounts, and no database query for a page."""

import os
from pathlib import Path

SECRET_KEY = "nothing is signed"
ALLOWED_HOSTS = ["127.0.0.1"]
INSTALLED_APPS = ["haystack", "benchmarks.baseline"]
ROOT_URLCONF = "benchmarks.baseline.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(os.environ["MILEPOST_HOME"], "db")}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
USE_I18N = False
HAYSTACK_CONNECTIONS = {
    "default": {
        "ENGINE": "haystack.backends.solr_backend.SolrEngine",
        "URL": os.environ["SOLR_URL"],
        "SILENTLY_FAIL": False,
        "TIMEOUT": 120,
    }
}
HAYSTACK_LIMIT_TO_REGISTERED_MODELS = False  # there is one model, so this filter would only cost time
