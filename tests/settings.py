"""The real settings, with data in a folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

os.environ["LADDER_DATA"] = tempfile.mkdtemp(prefix="ladder-tests-")
atexit.register(shutil.rmtree, os.environ["LADDER_DATA"], ignore_errors=True)

from ladder.settings import *  # noqa: E402, F403
from ladder.settings import DATA_FOLDER, DATABASES  # noqa: E402

# Migrating takes each process longer than many of its tests. Every site that a test starts does it.
DATABASES["default"]["TEST"] = {"MIGRATE": False}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock it as processes would.
    DATABASES["default"]["TEST"]["NAME"] = str(DATA_FOLDER / "test.sqlite3")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or each test client would first list every static file.
WHITENOISE_AUTOREFRESH = True
