"""Starts a model's child process and follows its reports, without ever blocking the event loop."""

import asyncio
import json
import logging
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from graphs.engine.phrases import Failure, Phrase, _
from graphs.helpers.launcher import Helper
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1


class _Child:
    """It exits when its standard input closes, so it never outlives the server, however that ends."""

    def __init__(self, kind: str, model: str) -> None:
        self.model = model
        self.key = secrets.token_urlsafe()
        self.report: dict[str, Any] = {"state": "loading"}
        environment = os.environ | {"PROVOD_MODEL_KEY": self.key, "HF_HUB_DISABLE_TELEMETRY": "1"}
        self.process = Helper("graphs.providers.builtin.child", kind, model, environment=environment)
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        assert self.process.stdout
        with closing(self.process):
            for line in self.process.stdout:
                self.report = json.loads(line)
            if self.report["state"] != "failed":
                self.report = {"state": "failed", "cause": "death", "detail": self.process.cause_of_death()}
            elif self.report["cause"] == "crash":
                logger.warning("The built-in model %s said: %s", self.model, self.process.last_words())


class ModelServer:
    """One built-in model, whose process is started on first use, and again if it has died."""

    def __init__(self, kind: str, model: Callable[[], str]) -> None:
        self._kind = kind
        self._model = model
        self._child: _Child | None = None
        self._lock = threading.Lock()

    async def connect(self, connection: Connection, progress: Progress) -> Connection:
        child, shown = self._running_child(), None
        name = PurePath(child.model).name
        while (report := child.report)["state"] != "ready":
            if report["state"] == "failed":
                logger.warning("The built-in model %s failed: %s", child.model, report["detail"])
                raise Failure(_explain(name, report))
            if report != shown:
                shown = report
                progress(*_describe(name, report))
            await asyncio.sleep(POLL_SECONDS)
        if shown:
            progress("")
        # A long prompt on a busy processor takes a while.
        return replace(connection, base_url=report["url"], key=child.key, model=name, idle_seconds=600)

    def stop(self) -> None:
        with self._lock:
            if child := self._child:
                child.process.kill()
                child.process.wait()
            self._child = None

    def _running_child(self) -> _Child:
        with self._lock:
            if self._child is None or self._child.report["state"] == "failed":
                self._child = _Child(self._kind, self._model())
            return self._child


def _describe(name: str, report: dict[str, Any]) -> tuple[Phrase, float | None]:
    if report["state"] == "downloading":
        done, total = report["done"], report["total"]
        text = _("Downloading %(model)s, once: %(done)s of %(total)s MB", model=name, done=done, total=total)
        return text, done / total
    if report["state"] == "converting":
        return _("Preparing %(model)s, once…", model=name), None
    return _("Loading %(model)s…", model=name), None


def _explain(name: str, report: dict[str, Any]) -> Phrase:
    words = {"model": name, "detail": report["detail"]}
    return {
        "download": _(
            "The built-in model %(model)s could not be downloaded (%(detail)s). Check that the server can reach "
            "huggingface.co and send the message again. Or restart it with PROVOD_LOCAL_MODEL set to a GGUF file, "
            "or with OPENAI_BASE_URL and OPENAI_API_KEY.",
            **words,
        ),
        "missing": _("There is no file %(model)s. Check the path in PROVOD_LOCAL_MODEL.", **words),
        "unsupported": _(
            "The model %(model)s is not of the SmolLM family, so it must be given as GGUF: set PROVOD_LOCAL_MODEL "
            "to a file, or to owner/repository/file.gguf.",
            **words,
        ),
        "death": _("The built-in model %(model)s could not be loaded. %(detail)s", **words),
        "crash": _(
            "The built-in model %(model)s could not be loaded (%(detail)s). Check that its file is whole and that "
            "memory and disk are not full.",
            **words,
        ),
    }[report["cause"]]
