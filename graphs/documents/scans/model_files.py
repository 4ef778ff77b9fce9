"""Finds the files of the model that checks Tesseract, or fetches them once. Scans are read without it too."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from graphs.documents.scans.fetching import fetch
from graphs.documents.scans.paddle import FILES, Paddle

SOURCE = "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513"
RETRY_SECONDS = 3_600  # so that a server with no way out does not wait before every scan


def model_source() -> str:
    """An address or a folder. Empty where none is wanted."""
    return os.environ.get("PROVOD_OCR_MODEL", SOURCE)


def second_model() -> Paddle | None:
    source = model_source()
    if "://" not in source:
        return _loaded(Path(source)) if source else None
    folder = user_cache_path("provod") / "paddle" / hashlib.sha256(source.encode()).hexdigest()[:16]
    if model := _loaded(folder):
        return model
    with suppress(OSError):  # the folder's own time is that of the last try
        if not folder.exists() or time.time() - folder.stat().st_mtime > RETRY_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
            fetch(source, FILES, folder, Paddle)
    return _loaded(folder)


def _loaded(folder: Path) -> Paddle | None:
    with suppress(ValueError):
        return Paddle(folder)
    return None
