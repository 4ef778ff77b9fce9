"""Provod's whole server against LangGraph as a bare library, in one run: `make bench`. Linux only.

ARGS may name some of: upload, compare, start, load, growth, cluster.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

import aiohttp

from benchmarks import cluster_cost, growth, measure, rig, upload
from tests.support.remote import Account
from tests.support.server import Installation, mebibytes, until
from tests.support.services import free_port, listening

YARDSTICK = Path(__file__).parents[1] / ".venv/bench/bin/python"


def show(figures: dict[str, float]) -> None:
    for name, value in figures.items():
        print(f"{name:<56}{value:>12,.2f}", flush=True)


async def compare(provider: str) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        floor = await measure.streaming(measure.over_http(http, provider, "m"))
    yardstick = json.loads(subprocess.check_output([YARDSTICK, "-m", "benchmarks.yardstick", provider]))
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            socket = await measure.streaming(await rig.over_sockets(ada, site.graph, 200))
            api = await measure.streaming(measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token))
            chain = await ada.chat(site.publish(rig.chain(measure.CHAIN_STEPS)))
            socket["a step of a chain, ms"] = await rig.run_seconds(chain) * 1000 / measure.CHAIN_STEPS
    print(f"{'':<34}{'floor':>10}{'LangGraph':>12}{'socket':>10}{'ratio':>8}{'HTTP':>10}{'ratio':>8}")
    for name, theirs in yardstick.items():
        ours = "".join(
            f"{each[name]:>10,.2f}{each[name] / (theirs or 1):>8.3f}" for each in (socket, api) if name in each
        )
        print(f"{name:<34}{floor.get(name, float('nan')):>10,.2f}{theirs:>12,.2f}{ours}", flush=True)


async def start(provider: str) -> None:
    def seconds_to_first_page(command: list[object], page: str, **options: object) -> float:
        port, started = free_port(), time.monotonic()
        with subprocess.Popen(
            [*map(str, command), str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
        ) as process:
            until(lambda: listening(port))
            urlopen(f"http://127.0.0.1:{port}{page}").read()
            process.kill()
        return time.monotonic() - started

    with tempfile.TemporaryDirectory() as folder, rig.provod(provider) as site:
        subprocess.run([sys.executable, "-m", "django", "startproject", "bare", folder], check=True)
        bare = [sys.executable, "-m", "daphne", "bare.asgi:application", "--port"]
        ours = [sys.executable, "-m", "manage", "serve", "--port"]
        site.server.kill()
        site.server.wait()
        pairs = [
            (
                seconds_to_first_page(bare, "/admin/login/", cwd=folder),
                seconds_to_first_page(ours, "/", env=site.environment),
            )
            for _pair in range(5)
        ]
        theirs, own = map(median, zip(*pairs, strict=True))
        show({"start: bare Django and Daphne, s": theirs, "start: Provod, s": own, "start: ratio": own / theirs})
        site.server = site.serve()
        async with Account(site.server.url) as ada:
            await ada.get(f"/graphs/{site.graph}/")
            await rig.run_seconds(await ada.chat(site.graph))
        show({"idle memory after a page and a few chats, MiB": mebibytes(site.server)})


async def load(provider: str) -> None:
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            api = measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token)
            await measure.one_chat(api, 5, 0)
            before = mebibytes(site.server)
            idle = [await ada.chat(site.graph) for _socket in range(1_000)]
            show({"1,000 idle sockets: KiB each": (mebibytes(site.server) - before) * 1024 / len(idle)})
            show(
                {
                    "1,000 idle sockets: first token, ms": await measure.first_token(
                        await rig.over_sockets(ada, site.graph, 1)
                    )
                }
            )
            await asyncio.gather(*(chat.socket.close() for chat in idle))
            show(await measure.crowd(api, 500))
            await watchers(ada, site)


async def watchers(ada: Account, site: Installation) -> None:
    first = await ada.chat(site.graph)
    tabs = [first, *[await ada.chat(site.graph, first.conversation) for _tab in range(49)]]
    following = [measure.one_chat(lambda message, tab=tab: rig.tokens_of(tab), 100, 20) for tab in tabs]
    results = (await asyncio.gather(*following, first.say("100 20")))[:-1]
    show(
        {"50 watchers: token delay p95, ms": quantiles([delay for _, delays in results for delay in delays], n=20)[-1]}
    )
    started = time.monotonic()
    await ada.post(f"/graphs/{site.graph}/edit/", json={"op": "add", "type": "delay", "position": [0, 0]})

    async def catch_up(tab: rig.Chat) -> None:
        revision = (await tab.hear('"edited"'))["revision"]
        await ada.get(f"/graphs/{site.graph}/changes/?since={revision - 1}")

    await asyncio.gather(*map(catch_up, tabs))
    show({"50 watchers: until all have an edit, ms": (time.monotonic() - started) * 1000})


async def cluster(provider: str) -> None:
    show(await cluster_cost.measure_all(provider))


async def grow(provider: str) -> None:
    async for figures in growth.measure_all(provider):
        show(figures)


async def uploads(provider: str) -> None:
    show(await upload.measure_all(provider))


PARTS = {"upload": uploads, "compare": compare, "start": start, "load": load, "growth": grow, "cluster": cluster}

if __name__ == "__main__":
    with rig.provider() as url:
        for part in sys.argv[1:] or PARTS:
            asyncio.run(PARTS[part](url))
