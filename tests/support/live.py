"""One agent conversation with each provider whose key is in the environment: `make test-live`. It costs a few cents."""

import asyncio
import os
import sys

from graphs.messengers.interface import USUAL_ADDRESSES
from graphs.providers.closing import close_all
from graphs.providers.connection import Connection
from graphs.providers.presets import PROVIDERS
from tests.support import live_messengers
from tests.support.graphs import node
from tests.support.running import Talk, World

WIRES = (
    "start.output>agent.input model.llm>agent.llm window.memory>agent.memory skill.extension>agent.extensions "
    "calc.extension>skill.tools agent.output>out.input"
)
QUESTIONS = {"What is 1234 * 5678?": "7006652", "Add 348 to that.": "7007000", "Now divide that by 7.": "1001000"}


def connections(environment):
    """OPENAI_API_KEY, ANTHROPIC_API_KEY and so on. OLLAMA_BASE_URL needs no key, and AZURE_API_KEY an address too."""
    for name, provider in PROVIDERS.items():
        key, address, model = (
            environment.get(f"{name.upper()}_{each}", "") for each in ("API_KEY", "BASE_URL", "MODEL")
        )
        if key or address:
            yield Connection(name, name, address or provider.base_url, key, model)


async def converse(connection):
    """Returns what went wrong, if anything. A skill opens in the first turn, and the window slides in the third."""
    nodes = {
        "model": node("llm", temperature=0.2, reasoning="low"),
        "agent": node("ai_agent", system="For any arithmetic, open the skill and use its calculator."),
        "window": node("window_memory", turns=1),
        "skill": node("skill", name="sums", description="Arithmetic.", instructions="Use the calculator."),
        "calc": node("tool_calculator"),
    }
    talk = Talk(WIRES, World(connections={"default": connection}), **nodes)
    for question, number in QUESTIONS.items():
        turn = await talk.say(question)
        for note in turn.of("note"):
            print(f"  {note['text']}")
        if turn.error:
            return turn.error
        if not turn.of("tool_returned", result=number):
            return f"No tool gave {number}. The answer: {turn.answer}"
    return None


async def main(environment):
    faults = {}
    for connection in connections(environment):
        print(connection.name)
        faults[connection.name] = await converse(connection)
        print(f"  FAILED: {faults[connection.name]}" if faults[connection.name] else "  passed")
    for account, place in live_messengers.accounts(environment):
        print(name := account.messenger)
        faults[name] = await live_messengers.exchange(account, place)
        print(f"  FAILED: {faults[name]}" if faults[name] else "  passed")
    print(
        "Not run, for want of a key:", ", ".join(name for name in (*PROVIDERS, *USUAL_ADDRESSES) if name not in faults)
    )
    await close_all()
    return bool(faults) and not any(faults.values())


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(os.environ)) else 1)
