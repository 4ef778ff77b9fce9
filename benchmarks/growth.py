"""Time and memory at the usual size and at ten times that, and memory over many runs."""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

from benchmarks import measure, rig
from provod.tuning import LULL_SECONDS
from tests.support.graphs import document, node
from tests.support.remote import Account
from tests.support.server import Installation, mebibytes

LOOP = "items.data>each.input each.item>pass.input pass.output>each.next each.output>out.input start.output>each.event"


async def nodes(site: Installation, ada: Account, size: int) -> float:
    return await rig.run_seconds(await ada.chat(site.publish(rig.chain(size))))


async def loop_passes(site: Installation, ada: Account, size: int) -> float:
    parts = {"items": node("constant", value=[0] * size), "each": node("for_each"), "pass": node("merge", mode="first")}
    return await rig.run_seconds(await ada.chat(site.publish(document(LOOP, **parts))))


async def answer_tokens(site: Installation, ada: Account, size: int) -> float:
    return size / await measure.tokens_per_second(await rig.over_sockets(ada, site.graph, 1), size)


async def earlier_turns(site: Installation, ada: Account, size: int) -> float:
    chat = await ada.chat(site.graph)
    await rig.run_seconds(chat, repeats=size)
    return await rig.run_seconds(chat)


async def graphs_in_a_team(site: Installation, ada: Account, size: int) -> float:
    times = []
    team = await rig.home_team(ada)
    for _graph in range(size):
        await rig.imported(ada, team, rig.CHAT_WITH_HISTORY)
    for _load in range(9):
        started = time.monotonic()
        await ada.get(team)
        times.append(time.monotonic() - started)
    return median(times)


USUAL = {nodes: 300, loop_passes: 500, answer_tokens: 2_000, earlier_turns: 30, graphs_in_a_team: 50}


async def measure_all(provider: str) -> AsyncIterator[dict[str, float]]:
    for work, usual in USUAL.items():
        with rig.provod(provider) as site:
            async with Account(site.server.url) as ada:
                await rig.run_seconds(await ada.chat(site.graph))
                base, results = mebibytes(site.server, "VmHWM"), []
                for size in (usual, usual * 10):
                    results.append((await work(site, ada, size), mebibytes(site.server, "VmHWM") - base))
        (short, little), (long, much) = results
        name = f"{work.__name__.replace('_', ' ')}, {usual} to {usual * 10}"
        yield {
            f"{name}: time ratio": long / short,
            "    peak MiB added, usual": little,
            "    peak MiB added, tenfold": much,
        }
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            source = await rig.over_sockets(ada, site.graph, 20)
            for done in range(20, 10_001, 20):
                await asyncio.gather(*(measure.one_chat(source, 5, 0) for _chat in range(20)))
                if done % 1_000 == 0:
                    await asyncio.sleep(LULL_SECONDS)
                if done in (1_000, 5_000, 10_000):
                    yield {f"memory after {done} runs, MiB": mebibytes(site.server)}
