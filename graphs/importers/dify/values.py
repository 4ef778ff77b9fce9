"""The start of a flow, and the nodes that make and keep values."""

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text
from graphs.importers.data import Data
from graphs.importers.dify import jinja
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.drawing import ENTRY, MESSAGE, NoCounterpart
from graphs.importers.secrets import MARK
from graphs.importers.writing import literal

FILES = Ref("", "files", "array[file]")

# Our type of field, and the kind of its value.
_FIELDS = {
    "text-input": ("text", "string"),
    "paragraph": ("paragraph", "string"),
    "select": ("choice", "string"),
    "number": ("number", "number"),
    "checkbox": ("boolean", "boolean"),
    "file": ("file", "file"),
    "json_object": ("json", "object"),
}
_SYSTEM = {
    "query": Ref("", "message", "string", wire=MESSAGE),
    "files": FILES,
    "user_id": Ref("", "user", "string"),
}
# `x` is the variable, and `v` what is given.
_OPERATIONS = {
    "over-write": "{v}",
    "set": "{v}",
    "append": "{x} + [{v}]",
    "extend": "{x} + {v}",
    "+=": "{x} + {v}",
    "-=": "{x} - {v}",
    "*=": "{x} * {v}",
    "/=": "{x} / {v}",
    "remove-first": "{x}[1:]",
    "remove-last": "{x}[:-1]",
    "clear": "{empty}",
}


def declare_variables(flow: Flow, workflow: Data) -> None:
    """An environment variable is state that nothing sets."""
    flow.names |= {("sys", name): ref for name, ref in _SYSTEM.items()}
    for group, scope in (("conversation", "conversation"), ("env", "run")):
        for each in workflow["conversation_variables" if group == "conversation" else "environment_variables"]:
            name, kind, value = each["name"].text, each["value_type"].text, each["value"].value
            value = MARK if kind == "secret" else value
            if group == "env":
                flow.environment[f"env.{name}"] = as_text(value)
            if kind == "secret" or (group == "env" and isinstance(value, str) and MARK in value):
                flow.names[group, name] = Ref("", literal(value), "string")  # so whatever reads it is reported
                continue
            kind = "number" if kind in ("integer", "float") else kind
            flow.names[group, name] = Ref("state", flow.drawing.declare_state(name, typed(value, kind), scope), kind)


def start(flow: Flow, block: Block) -> None:
    drawing, entry = flow.drawing, flow.drawing.cards[ENTRY]
    entry.title, entry.place = block.title, block.place
    for variable in block.data["variables"]:
        block.outputs[variable["variable"].text] = _declare_field(flow, variable)
    block.outputs |= {f"sys.{name}": ref for name, ref in _SYSTEM.items()}
    onward = MESSAGE
    if flow.is_read("sys", "dialogue_count"):
        count = drawing.declare_state("turn", 0, "conversation")
        rows = [{"name": count, "expression": f"state.{count} + 1"}]
        onward = flow.extra(block, "set_state", _("Count the turn"), [onward], values=rows)
        flow.names["sys", "dialogue_count"] = Ref("state", count, "number")
    if flow.is_read("sys", "conversation_id"):
        onward = flow.extra(block, "expression", _("The conversation's id"), [onward], expression="data.conversation")
        drawing.wire(End(ENTRY, "data"), onward.node, "data")
        flow.names["sys", "conversation_id"] = Ref.of_step(onward.node, "string")
    block.outlets = {ONWARD: [onward]}


def template(flow: Flow, block: Block) -> None:
    text = jinja.rewritten(flow, block, block.data["template"].text, flow.named_refs(block, block.data["variables"]))
    block.outputs = {"output": Ref.of_step(flow.step(block, "template", template=text), "string")}


def document_extractor(flow: Flow, block: Block) -> None:
    """A file here has its text with it."""
    files = flow.ref(block, block.data["variable_selector"].texts)
    if files.kind.startswith("array"):
        expression, kind = f"{files.or_else([])} | map(attribute='text') | list", "array[string]"
    else:
        expression, kind = f"{files.value}.text", "string"
    block.outputs = {"text": Ref.of_step(flow.step(block, "expression", expression=expression), kind)}


def assigner(flow: Flow, block: Block) -> None:
    data = block.data
    oldest = {
        "variable_selector": data["assigned_variable_selector"].value,
        "operation": data["write_mode"].value,
        "value": data["input_variable_selector"].value,
    }
    items = [Data(oldest)] if oldest["variable_selector"] else list(data["items"])
    flow.step(block, "set_state", values=[_assignment(flow, block, item) for item in items])


def typed(value: Value, kind: str) -> Value:
    """Dify keeps some numbers and lists as their text."""
    if value is None or (value == "" and kind != "string"):
        return empty_of(kind)
    return json_or_text(value) if isinstance(value, str) and kind != "string" else value


def empty_of(kind: str) -> Value:
    return [] if kind.startswith("array") else {"number": 0, "boolean": False, "object": {}}.get(kind, "")


def _assignment(flow: Flow, block: Block, item: Data) -> dict[str, str]:
    target, operation = flow.ref(block, item["variable_selector"].texts), item["operation"].text
    if target.group != "state" or operation not in _OPERATIONS:
        name = f"{'.'.join(item['variable_selector'].texts)} {operation}"
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=name))
    form, given = _OPERATIONS[operation], None
    if "{v}" in form and item["input_type"].text != "constant":
        given = flow.ref(block, item["value"].texts)
    kind = target.item_kind if operation == "append" else target.kind
    value = given.jinja if given else literal(typed(item["value"].value, kind))
    expression = form.format(x=target.jinja, v=value, empty=literal(empty_of(target.kind)))
    if given and given.may_be_null:  # Dify then leaves the variable alone
        expression += f" if {given.value} is not none else {target.jinja}"
    return {"name": target.name, "expression": expression}


def _declare_field(flow: Flow, variable: Data) -> Ref:
    name, kind = variable["variable"].text, variable["type"].text
    if kind == "file-list":
        flow.drawing.changed(ENTRY, _("The files of “%(name)s” are now the message's attachments.", name=name))
        return FILES
    if kind not in _FIELDS:
        flow.drawing.missing(ENTRY, _("It reads %(name)s, which has no counterpart.", name=f"{name}: {kind}"))
    field_type, value_kind = _FIELDS.get(kind, ("", "any"))
    default = None if kind == "file" or variable["default"].value == MARK else variable["default"].value
    field = {
        "name": name,
        "label": "" if variable["label"].text == name else variable["label"].text,
        "type": field_type,
        "options": variable["options"].texts if kind == "select" else [],
        "default": default if default not in (None, "") else "" if value_kind == "string" else None,
        "required": bool(variable["required"]),
    }
    flow.drawing.variables.append({key: value for key, value in field.items() if value or key == "default"})
    return Ref("vars", name, value_kind, is_optional=field["default"] is None and not field["required"])
