"""Finds Tesseract's data for the languages that scans are read in, or fetches it once."""

import os
import re
import sys
from pathlib import Path

from platformdirs import user_cache_path

from graphs.documents.scans.fetching import fetch

LANGUAGES = "eng+rus"
SOURCE = "https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0"
# What the reader's process needs of the server's environment.
VARIABLES = re.compile(r"PROVOD_OCR_\w+|TESSDATA_PREFIX|HOME|XDG_CACHE_HOME|SSL_CERT_\w+|(?i:(?:https?|no)_proxy)")

_INSTALLED = (
    f"{sys.prefix}/share/tessdata",
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
)


def languages() -> list[str]:
    return re.findall(r"\w+", os.environ.get("PROVOD_OCR_LANGUAGES") or LANGUAGES)


def best_folder() -> tuple[Path, list[str]]:
    """Tesseract reads from one folder. This is the one that has most of the languages, and those that it has."""
    cache, named = user_cache_path("provod") / "tessdata", os.environ.get("TESSDATA_PREFIX")
    folders = [Path(named)] if named else list(map(Path, _INSTALLED))
    if not any(_languages_in(folder) == languages() for folder in folders):
        for language in languages():
            if not _file_of(language, cache).exists():
                _fetch(language, cache)
    folder = max((*folders, cache), key=lambda each: len(_languages_in(each)))
    return folder, _languages_in(folder)


def install_command() -> str:
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    if Path("/etc/redhat-release").exists():
        return "sudo dnf install " + " ".join(f"tesseract-langpack-{each}" for each in languages())
    return "sudo apt-get install " + " ".join(f"tesseract-ocr-{each.replace('_', '-')}" for each in languages())


def _file_of(language: str, folder: Path) -> Path:
    return folder / f"{language}.traineddata"


def _languages_in(folder: Path) -> list[str]:
    return [language for language in languages() if os.access(_file_of(language, folder), os.R_OK)]


def _fetch(language: str, folder: Path) -> None:
    from tesserocr import PyTessBaseAPI

    if source := os.environ.get("PROVOD_OCR_SOURCE", SOURCE):
        fetch(source, [_file_of(language, folder).name], folder, lambda at: PyTessBaseAPI(str(at), language).End())
