"""LangGraph as a bare library, in this process: `python -m benchmarks.yardstick PROVIDER_URL` prints its figures."""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from statistics import median
from typing import TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from benchmarks import measure


class Carried(TypedDict):
    text: str


async def step_cost() -> float:
    async def pass_on(state: Carried) -> Carried:
        return state

    steps = [(f"step{number}", pass_on) for number in range(measure.CHAIN_STEPS)]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        async with AsyncSqliteSaver.from_conn_string(f"{folder}/checkpoints") as checkpointer:
            chain = StateGraph(Carried).add_sequence(steps).add_edge(START, "step0").compile(checkpointer=checkpointer)
            for thread in range(4):
                started = time.monotonic()
                await chain.ainvoke(
                    {"text": "x"}, {"recursion_limit": 2 * len(steps), "configurable": {"thread_id": thread}}
                )
                times.append(time.monotonic() - started)
    return median(times[1:]) * 1000 / len(steps)


async def main(provider: str) -> None:
    model = ChatOpenAI(base_url=provider, api_key="none", model="m", max_retries=0)

    async def reply(state: MessagesState) -> dict:
        return {"messages": [await model.ainvoke(state["messages"])]}

    chat = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply").compile()

    async def source(message: str) -> AsyncIterator[str]:
        async for chunk, _metadata in chat.astream({"messages": [("user", message)]}, stream_mode="messages"):
            yield chunk.content

    print(json.dumps(await measure.streaming(source) | {"a step of a chain, ms": await step_cost()}))


if __name__ == "__main__":
    os.environ["LANGSMITH_TRACING"] = "false"
    asyncio.run(main(sys.argv[1]))
