"""Dify's List operator, which becomes a Code node."""

from graphs.engine.phrases import _
from graphs.importers.data import Data
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.conditions import NUMERIC, file_pattern
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, pieces_of
from graphs.importers.drawing import NoCounterpart

_ONE_ITEM = """\
if given:  # an empty list stays empty
    place = int(%s)
    if not 1 <= place <= len(items):
        raise ValueError(f"there is no item {place} among {len(items)}")
    items = [items[place - 1]]"""
_FILTERS = {
    "contains": "{v} in item",
    "not contains": "{v} not in item",
    "start with": "item.startswith({v})",
    "end with": "item.endswith({v})",
    "is": "item == {v}",
    "is not": "item != {v}",
    "in": "item in {v}",
    "not in": "item not in {v}",
    "empty": "not item",
    "not empty": "item",
} | {theirs: f"item {ours} {{v}}" for theirs, ours in NUMERIC.items()}


def list_operator(flow: Flow, block: Block) -> None:
    data, listed = block.data, flow.ref(block, block.data["variable"].texts)
    lines = [f"items = {listed.python} or []"]
    for condition in data["filter_by"]["conditions"] if data["filter_by"]["enabled"] else ():
        lines.append(f"items = [item for item in items if {_filter(flow, block, listed, condition)}]")
    if data["extract_by"]["enabled"]:
        lines[0] = f"items = given = {listed.python} or []"
        lines.append(_ONE_ITEM % _value(flow, block, data["extract_by"]["serial"]))
    if (order := data["order_by"])["enabled"]:
        field = order["key"].text if order["key"].text in ("name", "size") else "type"
        key = f", key=lambda item: item[{field!r}]" if listed.item_kind == "file" else ""
        lines.append(f"items = sorted(items{key}{', reverse=True' * (order['value'].text == 'desc')})")
    lines.append(f"items[:{data['limit']['size'].whole(-1, -1, 10**6)}]" if data["limit"]["enabled"] else "items")
    imports = ["import re"] * any("re.search(" in line for line in lines)
    result = Ref.of_step(flow.step(block, "code", code="\n".join([*imports, *lines])), listed.kind)
    first, last = (result.at(place, listed.item_kind) for place in (0, -1))
    block.outputs = {"result": result, "first_record": first, "last_record": last}


def _filter(flow: Flow, block: Block, listed: Ref, condition: Data) -> str:
    operator, subject = condition["comparison_operator"].text, "item"
    if listed.item_kind == "file" and condition["key"].text == "size":
        subject = "item['size']"
    elif listed.item_kind == "file":
        field, pattern, is_negated = file_pattern(condition)
        return f"{'not ' * is_negated}re.search({pattern!r}, item[{field!r}])"
    if operator not in _FILTERS:
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=operator))
    value = _value(flow, block, condition["value"])
    return _FILTERS[operator].replace("item", subject).format(v=f"float({value})" if operator in NUMERIC else value)


def _value(flow: Flow, block: Block, given: Data) -> str:
    if not isinstance(given.value, str):
        return repr(given.value)
    pieces = pieces_of(given.text)
    return (
        " + ".join(repr(each) if isinstance(each, str) else f"str({flow.ref(block, each).python})" for each in pieces)
        or "''"
    )
