"""Fetches a model's files from Hugging Face into its usual cache, reporting progress."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm

MEGABYTE = 10**6


class ModelFault(Exception):
    def __init__(self, cause: str, detail: str = "") -> None:
        self.cause = cause
        self.detail = detail


class Downloader:
    def __init__(self, report: Callable[..., None]) -> None:
        self.report = report

    def fetch_all(self, repository: str, names: list[str], total_bytes: int) -> list[Path]:
        """They are reported as one download."""
        paths: list[Path] = []
        for name in names:
            paths.append(self.fetch(repository, name, sum(path.stat().st_size for path in paths), total_bytes))
        return paths

    def fetch(self, repository: str, name: str, bytes_before: int = 0, total_bytes: int = 0) -> Path:
        report = self.report

        class Reporting(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                shown = {"disable": False, "file": Path(os.devnull).open("w"), "mininterval": 0.25}  # noqa: SIM115
                super().__init__(*args, **options | shown)

            def display(self, *args: Any, **options: Any) -> bool:
                if (self.total or 0) > 5 * MEGABYTE:
                    done, total = bytes_before + self.n, total_bytes or self.total
                    report("downloading", done=int(done // MEGABYTE), total=int(total // MEGABYTE))
                return True

        try:
            cached = try_to_load_from_cache(repository, name)
            return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name, tqdm_class=Reporting))
        except Exception as error:
            # The library words most faults as a miss in its cache, with the real one as the cause.
            cause = error.__cause__ or error
            status = getattr(getattr(cause, "response", None), "status_code", None)
            raise ModelFault("download", f"HTTP {status}" if status else type(cause).__name__) from error
