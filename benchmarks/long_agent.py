"""The fault script's agent. It reads more than its context holds, loses its first model, and keeps a fact."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress
from itertools import count
from random import choice
from typing import Any

import aiohttp

from tests.support.graphs import document, node
from tests.support.provider import Beat, Refuse, tool_call
from tests.support.remote import Account
from tests.support.researcher import QUESTION, Researcher, page_tool
from tests.support.server import Installation

PAGES, CONTEXT = 20, 8_000
STEP_SECONDS = 0.1
WIRES = """
    start.output>agent.input model.llm>agent.llm spare.llm>model.fallback agent.output>out.input
    page.extension>agent.extensions person.extension>agent.extensions
"""
GRAPH = document(
    WIRES,
    "Long agent",
    agent=node("ai_agent", max_steps=PAGES + 2),
    model=node("llm", model="first", context_size=CONTEXT),
    spare=node("llm", model="second", context_size=CONTEXT),
    page=node("tool_code", **page_tool()),
    person=node("tool_remember"),
)
READ_RUNS = """
import json
from chat.journal import store
from chat.models import Run, UserState
runs = Run.objects.filter(conversation__person__startswith="reader")
print(json.dumps([
    {
        "ending": store.read(run.pk)[-1],
        "calls": [event["arguments"] for event in store.read(run.pk) if event["event"] == "tool_called"],
        "facts": UserState.objects.filter(person=run.conversation.person).count(),
        "attempts": run.attempt,
    }
    for run in runs
]))
"""


class LongAgent:
    def __init__(self) -> None:
        self._researcher = Researcher(PAGES, CONTEXT)
        self._sent: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)  # the forms of each step's request
        self._accepted = 0

    def respond(self, body: dict[str, Any]) -> tuple[object, ...]:
        """The first model fails halfway."""
        question, last = body["messages"][0]["content"], body["messages"][-1]
        self._sent[question, body["model"], last.get("tool_call_id", "")].add(json.dumps(body))
        if last["role"] == "user":
            return (tool_call("remember", {"fact": "Reads a lot"}, "fact"),)
        if body["model"] == "first" and last["tool_call_id"] == f"call_{PAGES // 2}":
            return (Refuse(400, "It is gone"),)
        return Beat(STEP_SECONDS), *self._researcher(body)

    async def ask(self, accounts: list[Account], graph: str, token: str, done: asyncio.Event) -> None:
        """One run after another, each sent until it has been seen to end."""
        async with aiohttp.ClientSession(raise_for_status=True) as http:
            for name in (f"reader{number}" for number in count()):
                if done.is_set():
                    return
                headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": name}
                asked, status = {"message": f"{QUESTION} {name}", "user": name, "wait": True}, "running"
                while status == "running":
                    with suppress(aiohttp.ClientError, TimeoutError):
                        url = f"{choice(accounts).url}/api/graphs/{graph}/runs"
                        status = (await (await http.post(url, json=asked, headers=headers)).json())["status"]
                    await asyncio.sleep(0.2)
                self._accepted += 1

    async def count(self, installation: Installation) -> tuple[dict[str, int], dict[str, int]]:
        """What was done, and what went wrong."""
        printed = await asyncio.to_thread(installation.command, "shell", "--command", READ_RUNS)
        runs = json.loads(printed.stdout.splitlines()[-1])
        due = f"Read {PAGES}, and knows {PAGES}."
        calls = [{"fact": "Reads a lot"}, *({"n": number + 1} for number in range(PAGES))]
        done = {
            "long agents' runs": len(runs),
            "times that they were resumed": sum(run["attempts"] - 1 for run in runs),
        }
        return done, {
            "long runs lost or doubled": abs(len(runs) - self._accepted) + (not runs),
            "long runs with a wrong answer": sum(run["ending"].get("answer") != due for run in runs),
            # One for the fallback, and one for the last step
            "long runs with other remarks than are due": sum(
                len(run["ending"].get("remarks", ())) != 2 for run in runs
            ),
            "long runs with a tool call lost or doubled": sum(run["calls"] != calls for run in runs),
            "facts lost or doubled": sum(run["facts"] != 1 for run in runs),
            "requests that differed when they were sent again": sum(len(forms) > 1 for forms in self._sent.values()),
        }
