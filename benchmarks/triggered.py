"""The fault script's webhook and schedules, and the count of what became of their firings."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from tests.support.remote import Account
from tests.support.server import Installation

SCHEDULES = 10  # each fires once a minute
SETTLE_SECONDS = 60
# From the database, since the API would show no run that nobody was told of.
READ_RUNS = """
import json
from chat.models import Run, Trigger
runs = Run.objects.filter(conversation__origin__in=["webhook", "schedule"])
print(json.dumps({
    "runs": [[run.question, run.status, run.started_at.timestamp()] for run in runs],
    "due": {each.message: each.due_at.timestamp() for each in Trigger.objects.exclude(due_at=None)},
}))
"""


class Triggers:
    def __init__(self, accounts: list[Account], graph: str, token: str) -> None:
        self._accounts = accounts
        self._route = f"/api/graphs/{graph}/triggers"
        self._headers = {"Authorization": f"Bearer {token}"}
        self._accepted: list[str] = []
        self._first_due: dict[str, float] = {}

    async def __aenter__(self) -> "Triggers":
        self._http = aiohttp.ClientSession(raise_for_status=True)
        self._hook = urlsplit((await self._make(kind="webhook"))["url"]).path
        for name in (f"schedule{number}" for number in range(SCHEDULES)):
            made = await self._make(kind="schedule", cron="* * * * *", message=name)
            self._first_due[name] = datetime.fromisoformat(made["next"]).timestamp()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._http.close()

    async def _make(self, **trigger: str) -> dict[str, Any]:
        return await (
            await self._http.post(self._accounts[0].url + self._route, json=trigger, headers=self._headers)
        ).json()

    async def deliver(self, done: asyncio.Event) -> None:
        """Each is sent until it is accepted. Every third is sent once more, so the others cannot hide a loss."""
        for number in count():
            if done.is_set():
                return
            name, sendings = f"delivery{number}", 1 if number % 3 else 2
            while sendings:
                with suppress(aiohttp.ClientError, TimeoutError):
                    url = random.choice(self._accounts).url + self._hook
                    async with self._http.post(url, data=name, headers={"X-GitHub-Delivery": name}):
                        sendings -= 1
                await asyncio.sleep(0.5)
            self._accepted.append(name)

    async def count(self, installation: Installation) -> tuple[dict[str, int], dict[str, int]]:
        """What was done, and what went wrong."""
        for _second in range(SETTLE_SECONDS):
            printed = await asyncio.to_thread(installation.command, "shell", "--command", READ_RUNS)
            stored = json.loads(printed.stdout.splitlines()[-1])
            if all(status != "running" for _message, status, _time in stored["runs"]):
                break
            await asyncio.sleep(1)
        runs = Counter(message for message, _status, _time in stored["runs"])
        # No server is away for a whole minute, so every minute that has passed is owed a run.
        owed = {name: round((stored["due"][name] - first) / 60) for name, first in self._first_due.items()}
        owed_runs = Counter(owed) + Counter(self._accepted)
        done = {"deliveries accepted": len(self._accepted), "schedules' times passed": sum(owed.values())}
        return done, {
            "firings lost": (owed_runs - runs).total(),
            "firings doubled": (runs - owed_runs).total(),
            "triggered runs that did not end well": sum(status != "ok" for _message, status, _time in stored["runs"]),
        }
