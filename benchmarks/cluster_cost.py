"""A cluster against one process on SQLite, in turns: first tokens, processor time, and chats a second."""

import asyncio
import time
from collections import defaultdict
from statistics import median

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import Installation, processor_ms
from tests.support.services import Services

ROUNDS = 5
AT_ONCE = 200
SENDERS, CHATS_EACH = 20, 15


async def chats_a_second(source: measure.Source) -> float:
    """Of 100 tokens each, from a provider that takes no time, so that Provod is what sets the rate."""

    async def keep_sending() -> None:
        for _chat in range(CHATS_EACH):
            await measure.one_chat(source, 100, 0)

    started = time.monotonic()
    await asyncio.gather(*(keep_sending() for _sender in range(SENDERS)))
    return SENDERS * CHATS_EACH / (time.monotonic() - started)


async def one_round(site: Installation) -> dict[str, float]:
    async with Account(site.server.url) as ada:
        source = await rig.over_sockets(ada, site.graph, AT_ONCE)
        figures = {"first token, ms": await measure.first_token(source, 15)}
        before = processor_ms(*site.processes)
        figures |= await measure.crowd(source, AT_ONCE)
        figures[f"{AT_ONCE} chats: processor time a chat, ms"] = (processor_ms(*site.processes) - before) / AT_ONCE
        return figures | {"chats a second": await chats_a_second(source)}


async def measure_all(provider: str) -> dict[str, float]:
    """The cluster is a server and a worker. Its processor time leaves out PostgreSQL's and Redis's."""
    rounds: dict[tuple[str, str], list[float]] = defaultdict(list)
    with (
        rig.provod(provider) as alone,
        Services(durable=True) as services,
        rig.provod(provider, "--no-worker", **services.cluster()) as cluster,
    ):
        cluster.worker()
        for _round in range(ROUNDS):
            for kind, site in (("one process", alone), ("cluster", cluster)):
                for name, value in (await one_round(site)).items():
                    rounds[name, kind].append(value)
    return {f"{kind}: {name}": median(values) for (name, kind), values in rounds.items()}
