"""What a long turn costs in input tokens, and how long a burst takes at a provider that serves ten calls at once.

It starts its own server and model on loopback.
"""

import asyncio
import tempfile
import time
from contextlib import ExitStack
from itertools import pairwise

import aiohttp

from tests.support.graphs import CHAT, document, node
from tests.support.provider import Beat, Provider
from tests.support.researcher import QUESTION, Researcher, page_tool
from tests.support.server import Installation

CONTEXT = 32_000
RUNS, SLOTS = 100, 10
AGENT = "start.output>agent.input model.llm>agent.llm page.extension>agent.extensions agent.output>out.input"


async def ask(http: aiohttp.ClientSession, graph: str, message: str) -> str:
    async with http.post(f"/api/graphs/{graph}/runs", json={"message": message, "wait": True}) as response:
        run = await response.json()
    return run["answer"] or run["error"]


async def long_turns(http: aiohttp.ClientSession, graph: str, provider: Provider) -> None:
    tokens = []
    for calls in (10, 100):
        provider.reset()
        provider.usage, provider.models = None, [{"id": "scripted", "context_length": CONTEXT}]
        provider.respond = model = Researcher(calls, CONTEXT)
        answer = await ask(http, graph, QUESTION)
        tokens.append(model.input_tokens)
        bodies = [body["messages"] for body in provider.requests]
        changes = sum(later[: len(sent)] != sent for sent, later in pairwise(bodies))
        print(f"{calls} calls: {model.input_tokens} input tokens, {changes} changes of the request's start. {answer}")
    print(f"Ten times the calls cost {tokens[1] / tokens[0]:.1f} times the input tokens")


async def burst(http: aiohttp.ClientSession, graph: str, provider: Provider, seconds: float) -> None:
    provider.reset()
    provider.slots, provider.respond = SLOTS, lambda body: (Beat(seconds), "Done")
    began = time.monotonic()
    answers = await asyncio.gather(*(ask(http, graph, "Go") for _ in range(RUNS)))
    ratio = (time.monotonic() - began) / (RUNS / SLOTS * seconds)
    done = answers.count("Done")
    refused = len(provider.requests) - done
    print(f"Calls of {seconds} s: {done} of {RUNS} runs, {ratio:.2f} times the least time, {refused} refusals")


async def measure(installation: Installation, provider: Provider) -> None:
    server = installation.serve()
    installation.add_users("ada")
    nodes = {"agent": node("ai_agent", max_steps=200), "page": node("tool_code", **page_tool())}
    agent = installation.publish(document(AGENT, "Agent", **nodes))
    # A model of its own for each burst, so that each begins with no limit learnt
    chats = {
        seconds: installation.publish(document(CHAT, f"Chat {seconds}", model=node("llm", model=f"m{seconds}")))
        for seconds in (0.5, 1, 3)
    }
    headers = {"Authorization": f"Bearer {installation.command('token', 'ada').stdout.split()[-1]}"}
    async with aiohttp.ClientSession(server.url, headers=headers, connector=aiohttp.TCPConnector(limit=0)) as http:
        await long_turns(http, agent, provider)
        for seconds, graph in chats.items():
            await burst(http, graph, provider, seconds)


def main() -> None:
    with ExitStack() as stack:
        stack.callback((provider := Provider()).close)
        environment = {"DATABASE_URL": "", "REDIS_URL": "", "PROVOD_URL": "", **provider.environment}
        installation = Installation(stack.enter_context(tempfile.TemporaryDirectory()), **environment)
        stack.callback(installation.close)
        asyncio.run(measure(installation, provider))


if __name__ == "__main__":
    main()
