"""Earlier journals are packed and get the fields that they lack. The runs of 0.1.0 get a call of unknown cost.

A packed page is a list of events as JSON, compressed. An object with the key MARK stands for another value.
"""

import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.db.models import Sum
from django.db.models.functions import Coalesce

MARK = "\0"
BATCH = 50  # of rows that may each hold megabytes
TOKENS = ("input_tokens", "output_tokens")

Event = dict[str, Any]


def update_journals(apps: Any, editor: Any) -> None:
    """Packed pages too: 0.2.0 wrote no `remarks`, and packed the events of runs that had waited since 0.1.0."""
    pages = apps.get_model("chat", "JournalPage").objects
    for batch in _batches(pages.values_list("pk", "events", "packed", "run__reply")):
        changed = []
        for key, plain, packed, reply in batch:
            events = _expanded(packed) if packed else _escaped([_with_blocks(event) for event in plain])
            whole = [event | _missing(event, reply) for event in events]
            if not packed or whole != events:
                text = json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
                changed.append((zlib.compress(text.encode(errors="surrogatepass"), 3), key))
        with editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE chat_journalpage SET packed = %s, events = '[]' WHERE id = %s", changed)


def record_unknown_costs(apps: Any, editor: Any) -> None:
    """One call stands for all that a run made under 0.1.0. No day's spending and no budget counts it."""
    call, pages = apps.get_model("graphs", "Call"), apps.get_model("chat", "JournalPage").objects
    runs = apps.get_model("chat", "Run").objects.filter(metered=False)
    team = Coalesce("conversation__team", "conversation__graph__team")
    payer = (team, "conversation__graph", "conversation__user", "conversation__way")
    for batch in _batches(runs.values_list("pk", "reply", "started_at", *payer)):
        # A run that went on under 0.2.0 has calls for that part.
        later = call.objects.filter(run__in=[row[0] for row in batch]).values("run")
        counted = {row["run"]: row for row in later.annotate(*map(Sum, TOKENS))}
        calls = []
        for run, reply, at, team_id, graph_id, user_id, way in batch:
            used = reply or _tokens_so_far(pages.filter(run=run))
            fields = {name: max(0, used[name] - counted.get(run, {}).get(f"{name}__sum", 0)) for name in TOKENS}
            fields |= {"team_id": team_id, "graph_id": graph_id, "user_id": user_id, "way": way}
            calls.append(call(run=run, at=at, kind="chat", ending="ok", unpriced=1, **fields))
        call.objects.bulk_create(calls)


def _batches(rows: Any) -> Iterator[list[Any]]:
    """Each row begins with its key."""
    rest = rows = rows.order_by("pk")
    while batch := list(rest[:BATCH]):
        yield batch
        rest = rows.filter(pk__gt=batch[-1][0])


def _expanded(packed: bytes) -> list[Event]:
    return json.loads(zlib.decompress(packed).decode(errors="surrogatepass"))


def _escaped(events: list[Event]) -> list[Event]:
    """An object that has MARK as a key of its own is packed as a list of pairs."""

    def escape(fields: dict[str, Any]) -> dict[str, Any]:
        return {MARK: ["object", list(fields.items())]} if MARK in fields else fields

    return json.loads(json.dumps(events), object_hook=escape)


def _missing(event: Event, reply: dict[str, Any]) -> Event:
    defaults: dict[str, Event] = {
        "model_call": {"written": {}, "cut": False, "at_limit": False, "within": ""},
        "run_finished": {"remarks": reply.get("remarks", [])},
    }
    return {name: value for name, value in defaults.get(event["event"], {}).items() if name not in event}


def _with_blocks(event: Event) -> Event:
    """Of a reply from Anthropic, 0.1.0 kept the thinking alone. A run that resumes sends back all of its blocks."""
    match event:
        case {"event": "kept", "result": {"value": {"written": dict(written), "reply": dict(reply)}}}:
            match reply:
                case {"opaque": {"anthropic": {"thinking": list(thinking)}}, "tool_calls": list(calls)}:
                    text = written.get("output", "")
                    texts = [{"type": "text", "text": text}] if text.strip() else []
                    reply["opaque"]["anthropic"] = {"blocks": [*thinking, *texts, *map(_tool_use, calls)]}
    return event


def _tool_use(call: dict[str, Any]) -> dict[str, Any]:
    try:
        arguments = json.loads(call["function"]["arguments"], parse_constant=int)  # NaN is no JSON
    except (ValueError, RecursionError):
        arguments = {}
    return {
        "type": "tool_use",
        "id": re.sub(r"[^A-Za-z0-9_-]", "_", str(call["id"])),
        "name": call["function"]["name"],
        "input": arguments if isinstance(arguments, dict) else {},
    }


def _tokens_so_far(pages: Any) -> dict[str, int]:
    """Of a run that has not ended."""
    used = dict.fromkeys(TOKENS, 0)
    for batch in _batches(pages.values_list("pk", "packed")):
        for event in (event for _key, packed in batch for event in _expanded(packed)):
            if event["event"] == "model_call":
                used = {name: used[name] + event[name] for name in TOKENS}
    return used


class Migration(migrations.Migration):
    dependencies = [("chat", "0022_unread_pages"), ("graphs", "0022_first_keys")]

    operations = [
        migrations.RunPython(update_journals, migrations.RunPython.noop),
        migrations.RunPython(record_unknown_costs, migrations.RunPython.noop),
    ]
