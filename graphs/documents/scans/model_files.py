"""Finds the files of the model that checks Tesseract, or fetches them once. Scans are read without it too."""

import os
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from graphs.documents.scans.language_data import fetch
from graphs.documents.scans.paddle import FILES, Paddle

SOURCE = "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513"
RETRY_SECONDS = 3_600  # so that a server with no way out does not wait before every scan


def second_model() -> Paddle | None:
    if not (source := os.environ.get("PROVOD_OCR_MODEL", SOURCE)):
        return None
    with suppress(OSError, ValueError):
        return Paddle(_fetched_from(source) if "://" in source else Path(source))
    return None


def _fetched_from(source: str) -> Path:
    folder = user_cache_path("provod") / "paddle"
    failure = folder / "failed"
    is_due = not failure.exists() or time.time() - failure.stat().st_mtime > RETRY_SECONDS
    if is_due and not (folder / FILES[-1]).exists():
        fetch(source, FILES, folder, Paddle)
        if not (folder / FILES[-1]).exists():
            failure.touch()
    return folder
