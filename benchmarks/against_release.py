"""What a chat costs against another installation: `python -m benchmarks.against_release PYTHON [PYTHON…]`. Linux only.

Each PYTHON belongs to an installation of Provod, such as release 0.2.0. All the servers are up together, and are
measured in turns, so that a machine whose speed drifts treats them alike. Each figure is a median.
"""

import asyncio
import sys
from collections import defaultdict
from contextlib import AsyncExitStack, ExitStack
from statistics import median

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import Installation, processor_ms

ROUNDS = 7
CHATS_ALONE = 25
CHATS_AT_ONCE = 200

Figures = list[tuple[str, Installation, float]]


async def alone(sources: dict[Installation, measure.Source]) -> Figures:
    before = {site: processor_ms(site.server) for site in sources}
    figures = []
    for _chat in range(CHATS_ALONE):
        for site, source in sources.items():
            figures.append(("first token, ms", site, await measure.first_token(source, 1)))
    for site in sources:
        figures.append(("processor time a chat, ms", site, (processor_ms(site.server) - before[site]) / CHATS_ALONE))
    return figures


async def at_once(sources: dict[Installation, measure.Source]) -> Figures:
    figures = []
    for site, source in sources.items():
        before = processor_ms(site.server)
        crowd = await measure.crowd(source, CHATS_AT_ONCE)
        assert not crowd.pop(f"{CHATS_AT_ONCE} chats: failed")
        used = (processor_ms(site.server) - before) / CHATS_AT_ONCE
        figures += [(name, site, value) for name, value in crowd.items()]
        figures.append((f"{CHATS_AT_ONCE} chats: processor time a chat, ms", site, used))
    return figures


async def one_round(sites: list[Installation]) -> Figures:
    async with AsyncExitStack() as stack:
        accounts = {site: await stack.enter_async_context(Account(site.server.url)) for site in sites}
        sockets = {site: await rig.over_sockets(ada, site.graph, CHATS_AT_ONCE) for site, ada in accounts.items()}
        api = {
            site: measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token) for site, ada in accounts.items()
        }
        return [
            (f"{channel}, {name}", site, value)
            for channel, sources in (("socket", sockets), ("API", api))
            for name, site, value in await alone(sources) + await at_once(sources)
        ]


async def main(provider: str, pythons: list[str]) -> None:
    figures: dict[str, dict[Installation, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        sites = [stack.enter_context(rig.provod(provider, python=python)) for python in pythons]
        for number in range(ROUNDS):
            first = number % len(sites)
            for name, site, value in await one_round(sites[first:] + sites[:first]):
                figures[name][site].append(value)
    print(f"{'':<48}{'this one':>9}" + "".join(f"{'other':>9}{'ratio':>7}" for _other in pythons[1:]))
    for name, values in figures.items():
        own, *others = (median(values[site]) for site in sites)
        print(f"{name:<48}{own:>9.1f}" + "".join(f"{other:>9.1f}{own / other:>7.2f}" for other in others))


if __name__ == "__main__":
    with rig.provider() as url:
        asyncio.run(main(url, [sys.executable, *sys.argv[1:]]))
