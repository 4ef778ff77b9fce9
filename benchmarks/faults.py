"""Kills servers and drops sockets at seeded moments, under chats, edits, triggers, bots and an agent. Counts the harm.

It starts its own servers and model on loopback. `--cluster` needs PostgreSQL and Redis installed, and starts them too.
"""

import argparse
import asyncio
import json
import random
import sys
import tempfile
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, suppress
from itertools import count
from typing import Any
from uuid import uuid4

import aiohttp

from benchmarks import long_agent, messengers
from benchmarks.triggered import Triggers
from tests.support.graphs import document, node
from tests.support.messengers import STAND_INS
from tests.support.provider import Beat, Provider
from tests.support.remote import Account, Chat, answers_in
from tests.support.server import Installation
from tests.support.services import Services

CHATTERS, EDITORS = 4, 2
TURNS_PER_CONVERSATION = 20
PASSES = 3
WORD_SECONDS = 0.04
SETTLE_SECONDS = 90  # after the last fault. A run that has not ended by then is hanging
ENDING = " one two three four"
AWAY = (aiohttp.ClientError, ConnectionError, TimeoutError)
WIRES = """
    start.output>reply.input model.llm>reply.llm reply.output>out.input
    start.output>loop.input loop.value>again.input model.llm>again.llm again.output>loop.next again.output>out.input
"""


def answers_to(question: str) -> Counter[str]:
    """One from the branch beside the loop, and one from each pass."""
    return Counter(question + ENDING * times for times in (1, *range(1, PASSES + 1)))


def slow_reply(request: dict[str, Any]) -> list[object]:
    return [
        request["messages"][-1]["content"],
        *(piece for word in ENDING.split() for piece in (Beat(WORD_SECONDS), f" {word}")),
    ]


class Site:
    """The processes, and a signed-in session at each server."""

    def __init__(self, installation: Installation, clustered: bool) -> None:
        self.installation = installation
        self._arguments = ["--no-worker"] if clustered else []
        self.servers = [installation.serve(*self._arguments) for _ in range(2 if clustered else 1)]
        self.workers = [installation.worker() for _ in range(2 if clustered else 0)]
        self.accounts: list[Account] = []
        installation.add_users("ada")
        loop = node("while_loop", condition=f"index < {PASSES}")
        self.graph = installation.publish(document(WIRES, loop=loop, again=node("llm_response")))
        self.agent_graph = installation.publish(long_agent.GRAPH)
        self.bot_graph = installation.publish(document(name="Bot"))
        self.token = installation.command("token", "ada", "--scope", "manage").stdout.split()[-1]

    def kill_server(self, index: int) -> None:
        (server := self.servers[index]).kill()
        server.wait()
        self.servers[index] = self.installation.serve(*self._arguments, port=server.port)

    def kill_worker(self, index: int) -> None:
        self.workers[index].kill()
        self.workers[index] = self.installation.worker()


class Chatter:
    """Sends a message again only until it is seen to be accepted, so that a resend cannot hide a loss."""

    def __init__(self, name: str, site: Site) -> None:
        self._name, self._site = name, site
        self._chat: Chat | None = None
        self._must_send = False
        self.accepted: dict[str, dict[str, str]] = {}  # the question of each run, by conversation
        self.garbled: set[str] = set()  # the runs whose live text had a gap or a repeat

    def drop(self, resend: bool) -> None:
        self._must_send |= resend
        if self._chat and (transport := self._chat.socket._writer.transport):
            transport.abort()

    async def talk(self, done: asyncio.Event) -> None:
        for number in count():
            if done.is_set():
                return
            if number % TURNS_PER_CONVERSATION == 0:
                conversation = str(uuid4())
            run, self._must_send = str(uuid4()), True
            while not await self._try(conversation, run, f"{self._name}-{number}"):
                await asyncio.sleep(0.1)

    async def _try(self, conversation: str, run: str, question: str) -> bool:
        """Whether the turn was seen to end."""
        with suppress(*AWAY):
            self._chat = chat = await random.choice(self._site.accounts).chat(self._site.graph, conversation)
            async with chat.socket:
                if self._must_send:
                    await chat.say(question, run)
                live: dict[str, str] = {}
                async for frame in chat.frames():
                    if (message := json.loads(frame)).get("run") != run:
                        continue
                    if message["type"] == "refused":
                        return False
                    self._must_send = False
                    self.accepted.setdefault(conversation, {})[run] = question
                    if _follow(message["updates"], live):
                        return True
                    if not all((question + ENDING * PASSES).startswith(text) for text in live.values()):
                        self.garbled.add(run)
        return False


def _follow(updates: list[dict[str, Any]], live: dict[str, str]) -> bool:
    """Keeps the text of each part as a page would. Returns whether the turn has ended."""
    for update in updates:
        if update["type"] == "turn":
            live.clear()
            if 'class="ending"' in update["html"]:
                return True
        elif update["type"] == "item":
            live.pop(update["item"], None)
        elif update["type"] == "token":
            live[update["item"]] = live.get(update["item"], "") + update["text"]
    return False


async def edit(site: Site, row: int, confirmed: list[tuple[int, int]], done: asyncio.Event) -> None:
    """Each edit adds a note at a place of its own, and is sent until it is confirmed."""
    for column in count(1):
        if done.is_set():
            return
        place = (column * 20, -1_000 * row)
        operation = {"op": "add", "type": "note", "position": place, "token": str(uuid4())}
        while place not in confirmed:
            with suppress(*AWAY):
                await random.choice(site.accounts).post(f"/graphs/{site.graph}/edit/", json=operation)
                confirmed.append(place)
            await asyncio.sleep(0.5)


async def make_faults(site: Site, chatters: list[Chatter], faults: int, seed: int) -> Counter[str]:
    dice, made = random.Random(seed), Counter[str]()
    kinds = ["servers killed", "sockets dropped", "messages resent", *(["workers killed"] if site.workers else [])]
    for _ in range(faults):
        await asyncio.sleep(dice.uniform(0.2, 1))
        made[kind := dice.choice(kinds)] += 1
        if kind == "servers killed":
            await asyncio.to_thread(site.kill_server, dice.randrange(len(site.servers)))
        elif kind == "workers killed":
            await asyncio.to_thread(site.kill_worker, dice.randrange(len(site.workers)))
        else:
            dice.choice(chatters).drop(resend=kind == "messages resent")
    return made


async def stored_turns(site: Site, conversation: str) -> dict[str, str]:
    """The HTML of each turn, as a new tab gets it."""
    chat, turns = await site.accounts[0].chat(site.graph, conversation), {}
    with suppress(TimeoutError):
        async with chat.socket, asyncio.timeout(5):
            async for frame in chat.frames():
                for update in (message := json.loads(frame)).get("updates", ()):
                    if update["type"] == "turn":
                        turns[message["run"]] = update["html"]
    return turns


async def count_harm(site: Site, chatters: list[Chatter], confirmed: list[tuple[int, int]]) -> dict[str, int]:
    accepted = {conversation: runs for chatter in chatters for conversation, runs in chatter.accepted.items()}
    stored = await asyncio.gather(*(stored_turns(site, conversation) for conversation in accepted))
    turns = {run: html for conversation in stored for run, html in conversation.items()}
    questions = {run: question for runs in accepted.values() for run, question in runs.items()}
    ended = {run: Counter(answers_in(html)) for run, html in turns.items() if 'class="ending"' in html}
    pairs = [(ended[run], answers_to(question)) for run, question in questions.items() if run in ended]
    exported = json.loads(await site.accounts[0].get(f"/graphs/{site.graph}/export/"))
    notes = Counter(tuple(each["position"]) for each in exported["nodes"] if each["type"] == "note")
    return {
        "accepted messages lost": len(questions.keys() - turns.keys()),
        "edits lost": (Counter(confirmed) - notes).total(),
        "edits doubled": sum(times - 1 for times in notes.values()),
        "answers doubled": sum(got.total() > due.total() for got, due in pairs),
        "answers incomplete or wrong": sum(bool(due - got) for got, due in pairs),
        "streams with a gap or a repeat": sum(len(chatter.garbled) for chatter in chatters),
        "runs left hanging": len(turns) - len(ended),
    }


async def trial(site: Site, agent: long_agent.LongAgent, faults: int, seed: int) -> bool:
    """Whether nothing went wrong."""
    async with AsyncExitStack() as stack:
        site.accounts = [await stack.enter_async_context(Account(server.url)) for server in site.servers]
        chatters, done = [Chatter(f"chat{index}", site) for index in range(CHATTERS)], asyncio.Event()
        confirmed: list[tuple[int, int]] = []
        work = [chatter.talk(done) for chatter in chatters]
        work += [edit(site, row + 1, confirmed, done) for row in range(EDITORS)]
        triggers = await stack.enter_async_context(Triggers(site.accounts, site.graph, site.token))
        work.append(triggers.deliver(done))
        work.append(agent.ask(site.accounts, site.agent_graph, site.token, done))
        writers = [messengers.Writers(stack.enter_context(kind()), ENDING, seed) for kind in STAND_INS.values()]
        for each in writers:
            await each.messenger.connect(site.servers[0].url, site.token, site.bot_graph, messengers.SENDERS)
            work.append(each.write(done))
        people = [asyncio.create_task(each) for each in work]
        made = await make_faults(site, chatters, faults, seed)
        done.set()
        finished, stuck = await asyncio.wait(people, timeout=SETTLE_SECONDS)
        for person in stuck:
            person.cancel()
        for person in finished:
            person.result()
        harm = await count_harm(site, chatters, confirmed) | {"people left waiting": len(stuck)}
        fired, lost = await triggers.count(site.installation)
        researched, failed = await agent.count(site.installation)
        for written, harmed in [await each.count(site.installation) for each in writers]:
            fired, lost = fired | written, lost | harmed
    harm |= lost | failed
    messages = sum(len(runs) for chatter in chatters for runs in chatter.accepted.values())
    for name, number in {
        **made,
        "messages accepted": messages,
        "edits confirmed": len(confirmed),
        **fired,
        **researched,
        **harm,
    }.items():
        print(f"{number:6}  {name}")
    return bool(messages and confirmed) and not any(harm.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="it fixes the faults and the pauses between them")
    parser.add_argument("--cluster", action="store_true", help="two servers and two workers, not one machine")
    options = parser.parse_args()
    with ExitStack() as stack:
        stack.callback((provider := Provider()).close)
        agent, provider.usage = long_agent.LongAgent(), None  # its model counts tokens by itself
        provider.models = []
        provider.respond = lambda body: agent.respond(body) if "tools" in body else slow_reply(body)
        environment = {"DATABASE_URL": "", "REDIS_URL": "", "PROVOD_URL": "", **provider.environment}
        if options.cluster:
            environment |= stack.enter_context(Services()).cluster() | {"PROVOD_TAKEOVER_SECONDS": "4"}
        installation = Installation(stack.enter_context(tempfile.TemporaryDirectory()), **environment)
        stack.callback(installation.close)
        if asyncio.run(trial(Site(installation, options.cluster), agent, options.faults, options.seed)):
            return 0
        for process in installation.processes:
            sys.stderr.writelines(line for line in process.log.read_text().splitlines(True) if " INFO " not in line)
        return 1


if __name__ == "__main__":
    sys.exit(main())
