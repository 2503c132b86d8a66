"""The product's settings, in a data folder that is thrown away and with no services of the developer's own."""

import atexit
import os
import shutil
import tempfile

os.environ["MILEPOST_HOME"] = tempfile.mkdtemp(prefix="milepost-tests-")
atexit.register(shutil.rmtree, os.environ["MILEPOST_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "SOLR_URL", "REDIS_URL"):
    os.environ.pop(name, None)
if os.environ.get("MILEPOST_TEST_ON_POSTGRESQL"):
    os.environ["DATABASE_URL"] = os.environ["MILEPOST_TEST_DATABASE_URL"]

from portal.settings import *  # noqa: E402, F403

os.environ.pop("DATABASE_URL", None)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test's client would list every static file
