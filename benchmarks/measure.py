"""The same measurements of any source of tokens. A source takes a message and yields text as it arrives."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from statistics import median, quantiles

import aiohttp

Source = Callable[[str], AsyncIterator[str]]
CHAIN_STEPS = 1_000


async def one_chat(source: Source, count: int, gap: int) -> tuple[float, list[float]]:
    """The time to the first token, and each token's delay since the provider wrote it, in ms."""
    started, first, delays = time.monotonic(), None, []
    async with asyncio.timeout(180):
        async for text in source(f"{count} {gap}"):
            now = time.monotonic()
            delays += [now * 1000 - int(word[1:]) / 1000 for word in text.split()]
            if delays and first is None:
                first = (now - started) * 1000
    assert len(delays) == count, f"{len(delays)} of {count} tokens"
    return first, delays


async def first_token(source: Source, chats: int = 100) -> float:
    times = []
    for _chat in range(chats):
        times.append((await one_chat(source, 5, 0))[0])
        await asyncio.sleep(0.02)
    return median(times)


async def tokens_per_second(source: Source, count: int = 5_000) -> float:
    rates = []
    for _chat in range(5):
        started = time.monotonic()
        await one_chat(source, count, 0)
        rates.append(count / (time.monotonic() - started))
    return median(rates)


async def crowd(source: Source, chats: int) -> dict[str, float]:
    results = await asyncio.gather(*(one_chat(source, 100, 20) for _chat in range(chats)), return_exceptions=True)
    whole = [result for result in results if isinstance(result, tuple)]
    return {
        f"{chats} chats: token delay p95, ms": quantiles([delay for _first, delays in whole for delay in delays], n=20)[
            -1
        ],
        f"{chats} chats: first token, ms": median(first for first, _delays in whole),
        f"{chats} chats: failed": chats - len(whole),
    }


async def streaming(source: Source) -> dict[str, float]:
    figures = {"first token, ms": await first_token(source), "one stream, tokens/s": await tokens_per_second(source)}
    return figures | await crowd(source, 200)


def over_http(http: aiohttp.ClientSession, base_url: str, model: str, key: str = "none") -> Source:
    async def source(message: str) -> AsyncIterator[str]:
        body = {"model": model, "stream": True, "messages": [{"role": "user", "content": message}]}
        headers = {"Authorization": f"Bearer {key}"}
        async with http.post(
            f"{base_url}/chat/completions", json=body, headers=headers, raise_for_status=True, read_bufsize=1 << 22
        ) as response:
            async for line in response.content:
                if line.startswith(b"data: {"):
                    yield json.loads(line[6:])["choices"][0]["delta"].get("content") or ""

    return source
