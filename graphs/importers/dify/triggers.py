"""Dify's webhooks and schedules are nodes. Here each is the Entry, and a trigger that the report offers to make."""

import re

from graphs.engine.phrases import _
from graphs.engine.shapes import Malformed
from graphs.importers.data import Data
from graphs.importers.dify import values
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.drawing import ENTRY
from graphs.importers.writing import literal

_FIELD_TYPES = {"string": "text", "number": "number", "boolean": "boolean", "file": "file"}  # any other is JSON
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")


def webhook(flow: Flow, block: Block) -> None:
    """A body's fields are variables, which a delivery fills by their names. Nothing reads an address's query."""
    data, drawing = block.data, flow.drawing
    values.start(flow, block)
    for header in (each["name"].text for each in data["headers"]):
        block.outputs[header.replace("-", "_")] = Ref("", f"headers.get({literal(header.lower())})", "string")
    for field in data["body"]:
        name, kind = field["name"].text, field["type"].text or "string"
        if data["content_type"].text == "text/plain":
            block.outputs[name] = Ref("", "message", "string")
        else:
            declared = {"name": name, "type": _FIELD_TYPES.get(kind, "json"), "required": bool(field["required"])}
            drawing.variables.append(declared)
            block.outputs[name] = Ref("vars", name, kind, is_optional=not field["required"])
    drawing.start_by_webhook()
    if (method := data["method"].text.upper()) not in ("", "POST"):
        drawing.missing(ENTRY, _("It was called by %(method)s, and a webhook here takes only POST.", method=method))
    if data["response_body"]:
        drawing.changed(ENTRY, _("Its fixed response was left out. A webhook can reply with the graph's answer."))


def schedule(flow: Flow, block: Block) -> None:
    data = block.data
    cron = (
        data["cron_expression"].text
        if data["mode"].text == "cron"
        else _as_cron(data["frequency"].text, data["visual_config"])
    )
    values.start(flow, block)
    flow.drawing.start_by_schedule(cron, data["timezone"].text)


def _as_cron(frequency: str, chosen: Data) -> str:
    if frequency == "hourly":
        return f"{chosen['on_minute'].whole(0, 0, 59)} * * * *"
    if not (time := re.fullmatch(r"(\d{1,2}):(\d\d) ?([AP])M", chosen["time"].text.strip().upper() or "12:00 AM")):
        raise Malformed("“time” is not a time")
    days = weekdays = "*"
    if frequency == "weekly":
        weekdays = ",".join(str(number) for number, day in enumerate(_WEEKDAYS) if day in chosen["weekdays"].texts)
    elif frequency == "monthly":
        days = ",".join("L" if day == "last" else day for day in chosen["monthly_days"].texts)
    if not (days and weekdays):
        raise Malformed("it names no day")
    return f"{int(time[2])} {int(time[1]) % 12 + 12 * (time[3] == 'P')} {days} * {weekdays}"
