"""What a chat costs against another installation: `python -m benchmarks.against_release PYTHON [PYTHON…]`. Linux only.

Each PYTHON belongs to an installation of Provod, such as release 0.2.0. All the servers are up together, and are
measured in turns, so that a machine whose speed drifts treats them alike. Each figure is the median of its rounds.
"""

import asyncio
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from statistics import median

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import Installation, processor_ms

ROUNDS = 5
CHATS_ALONE = 40
CHATS_AT_ONCE = 200


async def one_round(site: Installation, source: measure.Source) -> dict[str, float]:
    before = processor_ms(site.server)
    first_token = await measure.first_token(source, CHATS_ALONE)
    after_alone = processor_ms(site.server)
    crowd = await measure.crowd(source, CHATS_AT_ONCE)
    assert not crowd.pop(f"{CHATS_AT_ONCE} chats: failed")
    return {
        "first token, ms": first_token,
        "processor time a chat, ms": (after_alone - before) / CHATS_ALONE,
        **crowd,
        f"{CHATS_AT_ONCE} chats: processor time a chat, ms": (processor_ms(site.server) - after_alone) / CHATS_AT_ONCE,
    }


async def main(provider: str, pythons: list[str]) -> None:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    async with AsyncExitStack() as stack:
        servers = []
        for python in pythons:
            site = stack.enter_context(rig.provod(provider, python=python))
            ada = await stack.enter_async_context(Account(site.server.url))
            socket = await rig.over_sockets(ada, site.graph, CHATS_AT_ONCE)
            api = measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token)
            await asyncio.gather(measure.first_token(socket, 10), measure.first_token(api, 10))  # to warm up
            servers.append((python, site, {"socket": socket, "API": api}))
        for _round in range(ROUNDS):
            for way in ("socket", "API"):
                for python, site, sources in servers:
                    for name, value in (await one_round(site, sources[way])).items():
                        figures[f"{way}, {name}"][python].append(value)
            servers.reverse()
    print(f"{'':<48}{'this one':>9}" + "".join(f"{'other':>9}{'ratio':>7}" for _other in pythons[1:]))
    for name, values in figures.items():
        own, *others = (median(values[python]) for python in pythons)
        print(f"{name:<48}{own:>9.1f}" + "".join(f"{other:>9.1f}{own / other:>7.2f}" for other in others))


if __name__ == "__main__":
    with rig.provider() as url:
        asyncio.run(main(url, [sys.executable, *sys.argv[1:]]))
