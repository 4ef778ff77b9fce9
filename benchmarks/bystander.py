"""What one person's heavy work does to another's chat: `python -m benchmarks.bystander [part of a name…]`.

The bystander keeps starting chats, over a socket and through the API by turns, and follows one stream throughout. Its
worst first token, and the stream's longest pause, are given against its median first token on the idle server.
"""

import asyncio
import multiprocessing
import os
import re
import resource
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, pairwise

from benchmarks import aging, burdens, measure, rig, upload
from tests.support.remote import Account
from tests.support.server import Installation

GAP_MS = 20


def bear(burden: Callable[[Account, burdens.Place], Awaitable[None]], place: burdens.Place) -> None:
    async def signed_in() -> None:
        async with Account(place.url) as ada:
            await burden(ada, place)

    asyncio.run(signed_in())


def give_way() -> None:
    """The heavy user's client stands for another machine, so it must not take the server's processor."""
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


async def prepare(site: Installation, ages: bool) -> burdens.Place:
    graphs = {name: site.publish(graph | {"name": name}) for name, graph in burdens.GRAPHS.items()}
    graphs |= {"chat": site.graph, "canvas": site.publish(burdens.GRAPHS["echo"] | {"name": "canvas"})}
    async with Account(site.server.url) as ada:
        long = await ada.chat(graphs["echo"])
        for _answer in range(10):
            await long.say(burdens.LONG_ANSWER)
            await long.ended()
        team = await aging.old_team(site, ada, aging.RUNS) if ages else ""
    return burdens.Place(site.server.url, site.token, graphs, team, long.conversation)


async def watch(socket: measure.Source, api: measure.Source, work: Awaitable[object]) -> tuple[float, float]:
    """The worst first token and the longest pause, in ms, until the work is done."""
    firsts, arrivals = [], []

    async def follow() -> None:
        async for _text in api(f"100000 {GAP_MS}"):
            arrivals.append(time.monotonic())

    following = asyncio.create_task(follow())
    await asyncio.sleep(0.3)
    working = asyncio.ensure_future(work)
    sources = cycle((socket, api))
    while not working.done():
        firsts.append((await measure.one_chat(next(sources), 5, 0))[0])
        await asyncio.sleep(0.02)
    working.result()
    assert not following.done(), following.result()
    following.cancel()
    return max(firsts), max(later - earlier for earlier, later in pairwise([*arrivals, time.monotonic()])) * 1000


async def small_file_seconds(bob: Account) -> float:
    path, started = await upload.new_base(bob), time.monotonic()
    await bob.post(path, data=upload.form(0.001))
    while not re.search(r'/files/\d+/"', await bob.get(path.removesuffix("upload/"))):
        assert time.monotonic() < started + 30, "the small file was not read"
        await asyncio.sleep(0.05)
    return time.monotonic() - started


async def main(provider: str, wanted: list[str]) -> None:
    chosen = [each for each in burdens.ALL if not wanted or any(part in each.__name__ for part in wanted)]
    loop, spawning = asyncio.get_running_loop(), multiprocessing.get_context("spawn")
    with rig.provod(provider) as site, ProcessPoolExecutor(1, spawning, give_way) as other:
        site.add_users("bob")
        graph = site.publish(rig.CHAT_WITH_HISTORY, "bob")
        token = site.command("token", "bob").stdout.strip()
        place = await prepare(site, burdens.deletes_a_team_with_200000_runs in chosen)

        async def heavy(burden: Callable[..., Awaitable[None]]) -> None:
            await loop.run_in_executor(other, bear, burden, place)
            while await asyncio.to_thread(aging.count_of, site, "graphs_removal"):
                await asyncio.sleep(1)

        async with Account(site.server.url, "bob") as bob:
            socket = await rig.over_sockets(bob, graph, 1)
            api = measure.over_http(bob.http, f"{bob.url}/v1", graph, token)
            idle = await measure.first_token(socket)
            if is_uploading := burdens.uploads_50_mb in chosen:
                await small_file_seconds(bob)
                alone = await small_file_seconds(bob)
            print(f"The idle median is {idle:.1f} ms.\n{'':<36}{'first token':>12}{'pause':>8}{'lasts, s':>10}")
            for burden in [None, *chosen]:
                started = time.monotonic()
                first, pause = await watch(socket, api, heavy(burden) if burden else asyncio.sleep(5))
                name = burden.__name__.replace("_", " ") if burden else "nothing"
                print(
                    f"{name:<36}{first / idle:>11.1f}×{pause / idle:>7.1f}×{time.monotonic() - started:>10.1f}",
                    flush=True,
                )
            if is_uploading:
                print(f"A 1 KB file beside that one takes {await small_file_seconds(bob) / alone:.1f}× its time alone.")


if __name__ == "__main__":
    with rig.provider() as url:
        asyncio.run(main(url, sys.argv[1:]))
