"""What somebody else's upload does to a stream: its longest pause, against that of the same stream left alone."""

import asyncio
import io
import re
import time
from collections.abc import Awaitable
from itertools import pairwise
from uuid import uuid4

import aiohttp

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import mebibytes

TOKENS, GAP_MS = 300, 20


def form(megabytes: float) -> aiohttp.FormData:
    data = aiohttp.FormData()
    data.add_field("files", io.BytesIO(b"Some words. " * int(megabytes * 10**6 // 12)), filename="words.txt")
    return data


async def new_base(account: Account) -> str:
    """The path to which its files are posted."""
    fields = {"name": uuid4().hex, "connection": "default", "model": "embedding"}
    page = await account.post(f"{await rig.home_team(account)}knowledge/", data=fields)
    return re.search(r"/knowledge/\d+/", page)[0] + "upload/"


async def longest_pause(source: measure.Source, meanwhile: Awaitable[object]) -> float:
    async def arrivals() -> list[float]:
        return [time.monotonic() async for text in source(f"{TOKENS} {GAP_MS}") if text]

    stream = asyncio.create_task(arrivals())
    await asyncio.sleep(0.2)
    await meanwhile
    return max(later - earlier for earlier, later in pairwise(await stream)) * 1000


async def measure_all(provider: str) -> dict[str, float]:
    refused, accepted = form(150), form(49)
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada, aiohttp.ClientSession() as stranger:
            source = measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token)
            path = await new_base(ada)
            alone = await longest_pause(source, asyncio.sleep(0))
            before = mebibytes(site.server, "VmHWM")
            beside_refused = await longest_pause(source, stranger.post(ada.url + path, data=refused))
            beside_accepted = await longest_pause(source, ada.post(path, data=accepted))
            return {
                "upload: a stream's longest pause alone, ms": alone,
                "upload: beside 150 MB that are refused, ratio": beside_refused / alone,
                "upload: beside 49 MB that are stored, ratio": beside_accepted / alone,
                "upload: peak memory added, MiB": mebibytes(site.server, "VmHWM") - before,
            }
