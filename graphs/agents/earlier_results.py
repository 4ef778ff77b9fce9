"""Lets a tool take an earlier tool's result by reference, so that a model need not type it out."""

import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import NamedTuple

from graphs.asking.prompt import Prompt
from graphs.asking.results import Result
from graphs.documents.reading import Whole
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text, parse_json
from graphs.nodes.support.services import services_of
from graphs.providers.messages import Message
from graphs.tables.rows import Row, clipped

SHOWN_ROWS = 100
SHOWN_CHARS = 12_000
LAST = "last"

SOURCE = {
    "name": "source",
    "type": "string",
    "description": f'The result_id of an earlier tool result, or "{LAST}" for the latest one. All of it is used.',
    "required": False,
}


class Calling(NamedTuple):
    """Where the call that a task is making stands in its agent's conversation."""

    prompt: Prompt
    batch: list[Message]  # the results of the calls that the same reply has made, which run at once
    earlier_in_batch: list[str]  # the names of the tools that it has called before this one
    gives_data: Callable[[str], bool]  # by a tool's name


current_call: ContextVar[Calling] = ContextVar("current_call")


async def table_result(step: Step, rows: list[Row], is_cut: bool) -> Value:
    """What a model is told of a table. A long one is stored as a file, of which it sees the first rows."""
    text = await in_thread(as_text, rows)
    result: dict[str, Value] = {"result_id": Result(text, []).id, "row_count": len(rows), "rows": rows}
    notes = ["The result was cut at its limit. There are more rows than row_count."] * is_cut
    if len(rows) > SHOWN_ROWS or len(text) > SHOWN_CHARS:
        file = await services_of(step).files.keep("result.json", text.encode(errors="replace"), Whole())
        result |= {"rows": _first_of(rows), "stored_as": file["id"]}
        notes.append("Only its beginning is shown here. Query for totals, or give result_id to a tool to use it all.")
    return result | ({"note": " ".join(notes)} if notes else {})


def _first_of(rows: list[Row]) -> list[Row]:
    shown: list[Row] = []
    chars = 0
    for row in rows[:SHOWN_ROWS]:
        if (chars := chars + len(as_text(row))) > SHOWN_CHARS:
            return shown or [{name: clipped(cell) for name, cell in row.items()}]
        shown.append(row)
    return shown


async def value_of(step: Step, reference: str) -> Value:
    """The result that a model has named: by its id, by that of its call, or as the latest. Raises Failure."""
    calling = current_call.get()
    messages = [each for each in calling.prompt.messages() if each["role"] == "tool"]
    earlier = [each for each in messages if not any(each is other for other in calling.batch)]
    if reference.lower() in ("", LAST):
        if any(map(calling.gives_data, calling.earlier_in_batch)):
            raise Failure("The result that this needs is not there yet. Make this call again, now that it is.")
        chosen = _latest(calling, earlier)
    else:
        chosen = next((each for each in reversed(earlier) if reference in _ids_of(calling.prompt, each)), None)
    if not chosen:
        ids = [key for each in earlier if (key := _table_in(each).get("result_id"))]
        known = f"The result ids are: {', '.join(ids[-10:])}." if ids else "Get the data with another tool first."
        raise Failure(f"There is no earlier result “{reference[:80] or LAST}”. {known}")
    if chosen["content"].startswith("Error:") or chosen in calling.prompt.holding_errors:
        raise Failure("That call failed, so it has no data. Mend it first, or name another result.")
    return await _whole(step, chosen)


def _latest(calling: Calling, earlier: list[Message]) -> Message | None:
    """Of the last reply that fetched data. If that one fetched several things, the model must say which."""
    prompt, results = calling.prompt, dict[str, Message]()
    for message in reversed(prompt.messages()):
        if message["role"] == "tool" and any(message is each for each in earlier):
            results[message["tool_call_id"]] = message
        elif calls := message.get("tool_calls"):
            keys = [call["id"] for call in calls if calling.gives_data(call["function"]["name"])]
            if len(found := [results[key] for key in keys if key in results]) > 1:
                ids = ", ".join(_table_in(each).get("result_id") or prompt.results.of(each).id for each in found)
                raise Failure(f"Several results came at once. Give one of their ids as source, in order: {ids}.")
            if found:
                return found[0]
            results = {}  # some providers use the same ids in each reply
    return None


def _ids_of(prompt: Prompt, message: Message) -> set[str]:
    return {message["tool_call_id"], prompt.results.of(message).id, _table_in(message).get("result_id", "")}


def _table_in(message: Message) -> dict[str, Value]:
    with suppress(ValueError):
        if message["content"].startswith('{"result_id": "') and "rows" in (table := parse_json(message["content"])):
            return dict(table)
    return {}


async def _whole(step: Step, message: Message) -> Value:
    table = _table_in(message)
    if "stored_as" in table:
        file = {"id": as_text(table["stored_as"]), "name": "", "type": ""}
        if (content := await services_of(step).files.content(file)) is None:
            raise Failure("That result is no longer stored. Run its query again.")
        return await in_thread(parse_json, content)
    if table:
        return table["rows"]
    if re.search(r"\n\[cut after \d+ characters\]\Z", message["content"]):
        raise Failure("That result was too long, and has been cut. Fetch it in parts.")
    try:
        return await in_thread(parse_json, message["content"])
    except ValueError:
        return message["content"]
