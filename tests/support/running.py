"""Runs graphs in the test's own event loop, with no Django."""

import asyncio
from dataclasses import dataclass, field

from graphs.engine.phrases import Failure
from graphs.engine.planner import make_plan
from graphs.engine.run import Run, RunInput
from graphs.inputs.files import FilesInMemory
from graphs.nodes.catalogue import CATALOGUE
from graphs.providers.addresses import Reach
from graphs.providers.connection import server_connection
from graphs.providers.messages import user_message
from tests.support.graphs import CHAT, graph, node

LOOPBACK = Reach(("127.0.0.0/8",))
PATIENCE = 60  # seconds, after which a run counts as hung


def plan(wires=CHAT, **nodes):
    return make_plan(graph(wires, **nodes), CATALOGUE)


def text(template):
    return node("template", template=template)


def when(expression):
    return node("condition", expression=expression)


def constant(value):
    return node("constant", value=value)


def wait(seconds=0):
    return node("delay", seconds=seconds)


FAILS = node("for_each")  # given anything but a list


@dataclass
class World:
    """What a team would keep, by name."""

    graphs: dict = field(default_factory=dict)
    connections: dict = field(default_factory=dict)
    services: dict = field(default_factory=dict)
    stdio: dict = field(default_factory=dict)
    databases: dict = field(default_factory=dict)
    mail_servers: dict = field(default_factory=dict)
    passages: dict = field(default_factory=dict)
    takeover: object = None
    allowed: Reach = LOOPBACK
    files: FilesInMemory = field(default_factory=FilesInMemory)

    async def connection(self, name):
        return self.connections.get(name) or server_connection(name) or _named({}, name)

    async def http_service(self, name):
        return _named(self.services, name)

    async def search_engine(self, name):
        return _named(self.connections, name)

    async def database(self, name):
        return _named(self.databases, name)

    async def mail_server(self, name):
        return _named(self.mail_servers, name)

    async def stdio_server(self, name):
        return _named(self.stdio, name)

    async def plan(self, name):
        return _named(self.graphs, name)

    async def search(self, knowledge, query, count, progress, labels=None):
        return [passage for passage in _named(self.passages, knowledge) if query in passage["text"]][:count]

    async def wait_for_first_files(self, knowledge, progress, labels=None):
        pass

    async def reach(self):
        return self.allowed


def _named(things, name):
    if name not in things:
        raise Failure(f"There is no {name}.")
    return things[name]


class Turn:
    """One run, which starts at once. Await it for its end."""

    def __init__(self, talk, question):
        self.events = []
        self._news = asyncio.Event()
        self.run = Run(talk.plan, question, talk, talk.world, self._take)
        self._task = asyncio.create_task(self._finish(talk, question))

    def __await__(self):
        return self._task.__await__()

    def _take(self, event):
        self.events.append(event)
        self._news.set()

    async def _finish(self, talk, question):
        outcome = await asyncio.wait_for(self.run.execute(), PATIENCE)
        self.status, self.answer, self.error = (outcome.finished[key] for key in ("status", "answer", "error"))
        self.value = outcome.finished.get("value")
        self.reached_exit = outcome.finished["reached_exit"]
        talk.records += outcome.memory
        talk.messages += [
            user_message(question.message, question.files),
            {"role": "assistant", "content": outcome.remembered_answer},
        ]
        return self

    async def until(self, kind, /, **fields):
        async with asyncio.timeout(PATIENCE):
            while not self.of(kind, **fields):
                self._news.clear()
                await self._news.wait()

    def of(self, kind, /, **fields):
        return [event for event in self.events if event["event"] == kind and fields.items() <= event.items()]

    def places(self, kind):
        return [event["at"] for event in self.of(kind)]

    def output(self, at):
        assert self.of("node_finished", at=at), self.error
        [event] = self.of("node_finished", at=at)
        return event["output"]

    def tokens(self, **fields):
        return [event["text"] for event in self.of("token", **fields)]

    @property
    def parts(self):
        return [(part["kind"], part["text"]) for part in sorted(self.of("part"), key=lambda part: part["order"])]


class Talk:
    """A conversation with one graph."""

    def __init__(self, wires=CHAT, world=None, **nodes):
        self.plan = plan(wires, **nodes)
        self.world = world or World()
        self.messages = []
        self.records = []

    @classmethod
    def with_graph(cls, content, world=None):
        talk = cls(world=world)
        talk.plan = make_plan(content, CATALOGUE)
        return talk

    def say(self, message="hi", **question):
        return Turn(self, RunInput(message, **question))

    async def history(self):
        return list(self.messages)

    async def files(self):
        return [file for message in self.messages for file in message.get("files", ())]

    async def memory(self, key):
        return [record for owner, record in self.records if owner == key]


def run(wires=CHAT, message="hi", world=None, **nodes):
    return Talk(wires, world, **nodes).say(message)


def run_step(step, value="hi", data=None, world=None):
    """Runs a lone step, named `it`, on any two values."""
    wires = "given.data>it.input it.output>out.input" + ("" if data is None else " more.data>it.data")
    return run(wires, world=world, start=node("entry"), given=constant(value), more=constant(data), it=step)
