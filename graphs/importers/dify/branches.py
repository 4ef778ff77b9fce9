"""Nodes that choose a way, and those that join the ways again."""

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.conditions import all_or_any
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.writing import as_name, free_name, literal, member

ACTION = "action"


def if_else(flow: Flow, block: Block) -> None:
    """The oldest files have one case, with no list around it."""
    cases = {case["case_id"].text: case for case in block.data["cases"]} or {"true": block.data}
    tests = {
        handle: all_or_any(flow, block, list(case["conditions"]), case["logical_operator"].text)
        for handle, case in cases.items()
    }
    if len(tests) == 1:
        [(handle, test)] = tests.items()
        flow.step(block, "condition", expression=test)
        ports = {handle: "true", "false": "false"}
    else:
        rows = [{"name": str(number), "expression": test} for number, test in enumerate(tests.values(), 1)]
        flow.step(block, "switch", cases=rows)
        ports = {handle: f"case_{number}" for number, handle in enumerate(tests, 1)} | {"false": "default"}
    block.outlets = {handle: [End(block.key, port)] for handle, port in ports.items()}


def switch_on(flow: Flow, block: Block, chosen: str, values: dict[str, str]) -> None:
    """Lets the block go on by the handle whose value the expression has."""
    names = case_names(values)
    rows = [{"name": names[key], "expression": f"{chosen} == {literal(value)}"} for key, value in values.items()]
    switch = flow.extra(block, "switch", _("Branch"), [End(block.key, "output")], cases=rows).node
    block.outlets = {handle: [End(switch, f"case_{name}")] for handle, name in names.items()}


def case_names(titles: dict[str, str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for handle, title in titles.items():
        names[handle] = free_name(as_name(title)[:24].strip("_") or "class", names.values())
    return names


def aggregator(flow: Flow, block: Block) -> None:
    def first_of(selectors: list[list[str]]) -> tuple[str, str]:
        refs = [flow.ref(block, selector) for selector in selectors]
        refs = [ref for ref in refs if ref.group or ref.name != "none"]
        last = next((place for place, ref in enumerate(refs) if not ref.may_be_skipped), len(refs) - 1)
        tried = "".join(f"{ref.jinja} if {ref.root} is not none else " for ref in refs[:last])
        return (tried + refs[last].jinja, refs[0].kind) if refs else ("none", "any")

    advanced = block.data["advanced_settings"]
    if not advanced["group_enabled"]:
        expression, kind = first_of([each.texts for each in block.data["variables"]])
        block.outputs = {
            "output": Ref("steps", flow.step(block, "expression", expression=expression), kind, is_optional=True)
        }
        return
    groups = {
        each["group_name"].text: first_of([one.texts for one in each["variables"]]) for each in advanced["groups"]
    }
    entries = (f"  {literal(name)}: {{'output': {expression}}},\n" for name, (expression, _kind) in groups.items())
    whole = Ref.of_step(flow.step(block, "expression", expression=f"{{\n{''.join(entries)}}}"), "object")
    block.outputs = {name: whole.at(name, "object").holding("output", kind) for name, (_text, kind) in groups.items()}


def human_input(flow: Flow, block: Block) -> None:
    data = block.data
    names = [each["output_variable_name"].text for each in data["inputs"]]
    fields = [
        {"name": name, "type": "paragraph", "default": (each["default"] or each["placeholder"])["value"].text}
        for name, each in zip(names, data["inputs"], strict=True)
    ]
    if any(each["default"]["selector"] for each in data["inputs"]):
        flow.drawing.changed(block.key, _("A field that began with a variable's value now begins empty."))
    actions = {each["id"].text: each["title"].text or each["id"].text for each in data["user_actions"]}
    choice = free_name(ACTION, names)
    chosen = {"name": choice, "type": "choice", "options": list(actions.values()), "required": True}
    text = data["form_content"].text
    for name in names:
        text = text.replace(f"{{{{#$output.{name}#}}}}", "")
    key = flow.step(block, "ask", question=flow.template(block, text), fields=[*fields, chosen])
    whole = Ref.of_step(key, "object")
    block.outputs = {name: whole.at(name, "string") for name in names} | {"__action_id": whole.at(choice, "string")}
    switch_on(flow, block, member(whole.value, choice), actions)
    if flow.is_read(block.id, "__action_id") and any(handle != title for handle, title in actions.items()):
        flow.drawing.changed(key, _("The chosen action reads as its title, and not as its id."))
    flow.drawing.changed(key, _("It asks in the chat, or in the inbox, and waits without a timeout."))
