"""Serves scripts and styles with ServeStatic, under names that hold a hash, so that browsers keep them for good."""

import fcntl
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

# django-htmx ships several versions of htmx, of which the pages use one.
UNUSED = ["ext", "htmax-*", "htmx-4*", "htmx-2.js", "django-htmx.js"]


class HashedModules(CompressedManifestStaticFilesStorage):
    """Also puts the hashed names into the `import` lines of scripts."""

    support_js_module_import_aggregation = True


def collect() -> None:
    """Fills STATIC_ROOT, unless it was filled from these same files. So nobody has to run `collectstatic`."""
    sources = (storage.path(name) for finder in finders.get_finders() for name, storage in finder.list(UNUSED))
    stamp = "\n".join(sorted(f"{path} {Path(path).stat().st_ctime_ns}" for path in sources))
    stamp_file = settings.STATIC_ROOT.with_suffix(".stamp")
    with (settings.DATA_DIR / "collecting.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # servers that start together take turns
        is_current = settings.STATIC_ROOT.is_dir() and stamp_file.exists() and stamp_file.read_text() == stamp
        if not is_current:
            call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED, verbosity=0)
            stamp_file.write_text(stamp)


def with_static_files(application: Any) -> ServeStaticASGI:
    collect()
    return ServeStaticASGI(
        application,
        root=settings.STATIC_ROOT,
        prefix=settings.STATIC_URL,
        max_age=0,
        allow_all_origins=False,
        immutable_file_test=r"\.[0-9a-f]{12}\.\w+$",
    )
