"""Starts a model's child process and follows its reports, without ever blocking the event loop."""

import asyncio
import json
import logging
import os
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from graphs.engine.fairness import Limiter
from graphs.engine.phrases import Failure, Phrase, _
from graphs.helpers.launcher import Helper
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
CONTEXT_TOKENS = 8192  # of a chat model
SLOTS = 4  # calls at once. More wait here, since a child would take them in the order of their coming


class _Child:
    """It exits when its standard input closes, so it never outlives the server, however that ends."""

    def __init__(self, kind: str, model: str) -> None:
        self.model = model
        self.callers = 0
        self.limiter = Limiter("built-in model", SLOTS, per_client=SLOTS - 1)
        self.key = secrets.token_urlsafe()
        self.report: dict[str, Any] = {"state": "loading"}
        environment = os.environ | {"PROVOD_MODEL_KEY": self.key, "HF_HUB_DISABLE_TELEMETRY": "1"}
        self.process = Helper("graphs.providers.builtin.child", kind, model, environment=environment)
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def name(self) -> str:
        return PurePath(self.model).name

    async def until_ready(self, progress: Progress) -> dict[str, Any]:
        shown = None
        while (report := self.report)["state"] != "ready":
            if report["state"] == "failed":
                logger.warning("The built-in model %s failed: %s", self.model, report["detail"])
                raise Failure(_explain(self.name, report))
            if report != shown:
                shown = report
                progress(*_describe(self.name, report))
            await asyncio.sleep(POLL_SECONDS)
        if shown:
            progress("")
        return report

    def _follow(self) -> None:
        assert self.process.stdout
        with closing(self.process):
            for line in self.process.stdout:
                self.report = json.loads(line)
            if self.report["state"] != "failed":
                self.report = {"state": "failed", "cause": "death", "detail": self.process.cause_of_death()}
            elif self.report["cause"] == "crash":
                logger.warning("The built-in model %s said: %s", self.model, self.process.last_words())


class Served(NamedTuple):
    connection: Connection
    knows_tools: bool  # its chat template has a form for tool calls


class ModelServer:
    """The built-in model of one kind, whose process is started on first use, and again if it has died."""

    def __init__(self, kind: str, keeps: int = 1) -> None:
        self._kind = kind
        self._keeps = keeps  # so many models stay loaded
        self._children: dict[str, _Child] = {}  # the one that was asked for last comes last
        self._lock = threading.Lock()

    @asynccontextmanager
    async def serving(self, connection: Connection, model: str, progress: Progress) -> AsyncIterator[Served]:
        """A model that gives way to another ends with its last answer."""
        child = self._enter(model)
        try:
            report = await child.until_ready(progress)
            # A long prompt on a busy processor takes a while.
            local = replace(connection, base_url=report["url"], key=child.key, model=child.name, idle_seconds=600)
            async with child.limiter.slot():
                yield Served(local, report.get("knows_tools", False))
        finally:
            with self._lock:
                child.callers -= 1
                self._retire_the_unused()

    def stop(self) -> None:
        with self._lock:
            for child in self._children.values():
                child.process.kill()
                child.process.wait()
            self._children = {}

    def _enter(self, model: str) -> _Child:
        with self._lock:
            child = self._children.pop(model, None)
            if child is None or child.report["state"] == "failed":
                child = _Child(self._kind, model)
            child.callers += 1
            self._children[model] = child
            self._retire_the_unused()
            return child

    def _retire_the_unused(self) -> None:
        for child in list(self._children.values())[: -self._keeps]:
            if not child.callers:
                self._children.pop(child.model).process.kill()


async def prepare(model: str, progress: Progress) -> None:
    """Fetches a chat model and loads it once, to see that it works here. Cancelling ends the download."""
    child = _Child("chat", model)
    try:
        await child.until_ready(progress)
    finally:
        child.process.kill()


def _describe(name: str, report: dict[str, Any]) -> tuple[Phrase, float | None]:
    if report["state"] == "downloading":
        done, total = report["done"], report["total"]
        text = _("Downloading %(model)s, once: %(done)s of %(total)s MB", model=name, done=done, total=total)
        return text, done / total
    if report["state"] == "converting":
        return _("Preparing %(model)s, once…", model=name), report["share"]
    return _("Loading %(model)s…", model=name), None


def _explain(name: str, report: dict[str, Any]) -> Phrase:
    words = {"model": name, "detail": report["detail"]}
    return {
        "download": _(
            "The built-in model %(model)s could not be downloaded (%(detail)s). Check that the server can reach "
            "huggingface.co, and try again. Or restart it with PROVOD_LOCAL_MODEL set to a GGUF file, "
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
