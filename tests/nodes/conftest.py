import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer


@pytest.fixture(autouse=True)
def _own_pools(outbound_closed):
    pass


@pytest.fixture
async def site():
    """Keeps each request, and answers with `reply`."""
    site = SimpleNamespace(seen=[], reply=lambda: web.json_response({"ok": True}))

    async def handle(request):
        site.seen.append(SimpleNamespace(url=request.rel_url, headers=request.headers, body=await request.text()))
        return site.reply() or await asyncio.Event().wait()

    async with RawTestServer(handle) as server:
        site.url = str(server.make_url(""))
        yield site
