"""Office files that were saved for the tests."""

import zipfile
from pathlib import Path

from graphs.documents import formats

# Each of its documents was made once, and saved in the other formats by LibreOffice.
SAVED = Path(__file__).with_name("office_files.zip")
BUDGET = "| Region | 2026 Plan | 2026 Actual |\n| --- | --- | --- |\n| South | 1 | 2 |\n| South | 3 | 4 |"


def saved(name):
    with zipfile.ZipFile(SAVED) as archive:
        return archive.read(name)


def remarks(suffix, content):
    return [str(remark) for remark in formats.read(suffix, content).remarks]
