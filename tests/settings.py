"""The real settings, with a data folder of their own and nothing from the developer's environment."""

import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="provod-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith(("PROVOD_", "OPENAI_"))] + ["DATABASE_URL", "REDIS_URL"]:
    os.environ.pop(_name, None)
os.environ["PROVOD_DATA_DIR"] = _data
os.environ["PROVOD_OCR_SOURCE"] = os.environ["PROVOD_OCR_MODEL"] = ""  # no test fetches from the real ones
if _url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = _url

from provod.settings import *  # noqa: E402, F403
from provod.settings import DATABASES  # noqa: E402

if not os.environ.pop("DATABASE_URL", None):
    # A file, since other threads use the database too.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
