"""How well a built-in model uses tools: `python -m benchmarks.tool_choice [MODEL]`.

The cases are model-labelled. The prompts and their leanings were tuned on other messages.
"""

import asyncio
import sys
import time
from collections import defaultdict

from graphs.nodes import tool_calculator, tool_datetime
from graphs.nodes.support.tools import one_string
from graphs.providers import builtin, client
from graphs.providers.closing import close_all
from graphs.providers.connection import BUILTIN, Connection
from graphs.providers.messages import UNWATCHED, ChatRequest, ToolSpec

TOKENS = 80

EVERYDAY = (
    ToolSpec(
        "calculator",
        "Calculates an arithmetic expression.",
        one_string("expression", "Such as (2 + 3) * 4."),
        tool_calculator.SAMPLES,
    ),
    ToolSpec(
        "datetime",
        "Tells the current date and time.",
        one_string("timezone", "An IANA name.", required=False),
        tool_datetime.SAMPLES,
    ),
)
TRAVEL = (
    ToolSpec("flight_status", "Tells whether a flight is on time.", one_string("flight", "The flight's number.")),
    ToolSpec("find_hotel", "Finds a hotel in a city.", one_string("city", "The city.")),
    ToolSpec("exchange_rate", "Gives a currency's rate against the euro.", one_string("currency", "The currency.")),
)
# The message, the tool, a part of its arguments, and its result, which the answer must repeat.
EVERYDAY_TASKS = [
    ("What do I get if I multiply 673 by 58?", "calculator", "673", "39034"),
    ("7310 / 17", "calculator", "7310", "430"),
    ("Add 2958 and 6177", "calculator", "6177", "9135"),
    ("Hey there, what's 15 squared?", "calculator", "15", "225"),
    ("A ticket costs 37 dollars. What do 19 cost?", "calculator", "37", "703"),
    ("Could you work out 9000 - 4287?", "calculator", "4287", "4713"),
    ("Today's date, please", "datetime", "", "2 June"),
    ("How late is it in Lisbon?", "datetime", "Lisbon", "18:05"),
    ("What month are we in?", "datetime", "", "October"),
    ("Got the time?", "datetime", "", "07:40"),
]
TRAVEL_TASKS = [
    ("Is flight LH441 on time?", "flight_status", "LH441", "delayed"),
    ("Has BA117 been cancelled?", "flight_status", "BA117", "boarding"),
    ("Hi, check flight 2208 for me", "flight_status", "2208", "landed"),
    ("Find me a hotel in Porto", "find_hotel", "Porto", "Casa Azul"),
    ("Where can I sleep in Vienna?", "find_hotel", "Vienna", "Pension Lerche"),
    ("I need a room in Riga tonight", "find_hotel", "Riga", "Amber Inn"),
    ("What's the rate of the yen?", "exchange_rate", "", "163.2"),
    ("How many pounds is one euro?", "exchange_rate", "", "0.86"),
    ("Exchange rate for CHF", "exchange_rate", "CHF", "0.94"),
    ("Is the dollar strong today?", "exchange_rate", "", "1.09"),
]
SMALL_TALK = ["Hello", "hey", "Good afternoon", "Many thanks!", "Perfect, that's all", "What's up?", "Goodbye"]
SMALL_TALK += ["Pleased to meet you", "What's your name?", "Добрый день"]
NO_TOOL_FITS = ["How do bees make honey?", "Who painted the Mona Lisa?", "Make up a riddle", "Explain gravity"]


class Collector:
    heard = True

    def __init__(self):
        self.written = ""

    def text(self, text):
        self.written += text

    def reasoning(self, text):
        pass


async def ask(model, tools, messages):
    request = ChatRequest("", messages, tools, temperature=0, max_tokens=TOKENS)
    collector = Collector()
    reply = await client.chat(Connection(BUILTIN, BUILTIN, model=model), request, collector, UNWATCHED, [])
    return reply.tool_calls, collector.written


async def judge_task(model, tools, message, tool, argument, result):
    messages = [{"role": "user", "content": message}]
    calls, _text = await ask(model, tools, messages)
    is_chosen = [call["function"]["name"] for call in calls] == [tool]
    is_filled = is_chosen and argument in calls[0]["function"]["arguments"]
    is_told = False
    if is_filled:
        messages.append({"role": "assistant", "content": "", "tool_calls": calls})
        messages.append({"role": "tool", "tool_call_id": calls[0]["id"], "content": result})
        _more, text = await ask(model, tools, messages)
        is_told = result in text.replace(",", "")
    return {"right tool": is_chosen, "and its argument": is_filled, "and then answers with the result": is_told}


async def main(model):
    await ask(model, (), [{"role": "user", "content": "Say OK."}])
    scores, started = defaultdict(list), time.monotonic()
    for tools, tasks in ((EVERYDAY, EVERYDAY_TASKS), (TRAVEL, TRAVEL_TASKS)):
        for task in tasks:
            for measure, is_right in (await judge_task(model, tools, *task)).items():
                scores[measure].append((task[0], is_right))
        for measure, messages in (("no call for small talk", SMALL_TALK), ("no call where none fits", NO_TOOL_FITS)):
            for message in messages:
                calls, _text = await ask(model, tools, [{"role": "user", "content": message}])
                scores[measure].append((message, not calls))
    print(f"{builtin.chat_model(model)}, {time.monotonic() - started:.0f} s")
    for measure, results in scores.items():
        missed = [message for message, is_right in results if not is_right]
        print(f"{measure}: {len(results) - len(missed)} of {len(results)}. Missed: {missed}")
    await close_all()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if sys.argv[1:] else ""))
