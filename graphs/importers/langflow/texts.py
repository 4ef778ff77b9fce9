"""Components that take, make and give text."""

import re
from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.drawing import ENTRY, MESSAGE
from graphs.importers.langflow.flow import Component, Flow, Given, joined
from graphs.importers.langflow.formats import IN_BRACES, filled, formatted
from graphs.importers.secrets import MARK
from graphs.importers.writing import as_name, literal, member, printed

_IN_DOUBLE_BRACES = re.compile(r"\{\{ *([^\W\d][\w.]*) *\}\}")
_PROMPT_FIELDS = ("input_value", "system_prompt", "system_message")
_USUAL_SAMPLES = ("", "Hello")


def chat_input(flow: Flow, component: Component) -> None:
    entry = flow.drawing.cards[ENTRY]
    entry.title, entry.place = component.title, component.place
    sample = component["input_value"].text.strip()
    if sample not in _USUAL_SAMPLES and "\n" not in sample:
        entry.settings["suggestions"] = [sample]
    component.gives(Given.of("message", after=(MESSAGE,), wire=MESSAGE))


def text_input(flow: Flow, component: Component) -> None:
    if "input_value" in component.sources:
        return component.gives(flow.given(component, "input_value"))
    if any(target.node["template"][field]["password"] for _output, target, field in component.targets):
        return component.gives(Given(MARK))
    name, text = as_name(component.title).lower() or "text", component["input_value"].text
    return component.gives(flow.variable(name, label=component.title, type="paragraph", default=text))


def output(flow: Flow, component: Component) -> None:
    given = flow.on_a_wire(component, flow.given(component, "input_value"))
    assert given.wire
    flow.drawing.wire(given.wire, flow.drawing.put(component.key, "exit", component.title, component.place))
    component.gives(given)


def prompt(flow: Flow, component: Component) -> None:
    """One that only one model reads becomes that model's setting."""
    reads: dict[str, Given] = {}

    def read(name: str) -> str:
        if name not in reads:
            is_a_field = name not in component.sources and not flow.is_a_chat
            text = component[name].text if is_a_field else ""
            reads[name] = (
                flow.variable(as_name(name), label=name.replace("_", " ").capitalize(), type="paragraph", default=text)
                if is_a_field
                else flow.given(component, name)
            )
        return reads[name].text

    pattern = _IN_DOUBLE_BRACES if component["use_double_brackets"] else IN_BRACES
    made = joined(filled(pattern, component["template"].text, read), *reads.values())
    readers = [field in _PROMPT_FIELDS and "Output" not in target.kind for _output, target, field in component.targets]
    if readers == [True]:
        component.gives(made)
    else:
        component.gives(flow.step(component, "template", [made], template=made.text))


def parser(flow: Flow, component: Component) -> None:
    given = flow.given(component, "input_data", "data", "df")
    if component["mode"].text == "Stringify" or not given.value:
        return component.gives(flow.step(component, "template", [given], template=given.text))
    row = "row" if given.is_list else given.value

    def cell(key: str) -> str:
        if not given.has_other_keys and key not in (given.keys or {}):
            flow.drawing.missing(component.key, _("It reads %(name)s, which has no counterpart.", name=key))
        return _cell(given, row, key)

    text = formatted((component["pattern"] or component["template"]).text, cell)
    if given.is_list:
        between = printed(f"{literal(component['sep'].text)} if not loop.last")
        text = f"{{% for row in {given.value} %}}{text}{between}{{% endfor %}}"
    return component.gives(flow.step(component, "template", [given], template=text))


def combine(flow: Flow, component: Component) -> None:
    first, between, second = (flow.given(component, name) for name in ("text1", "delimiter", "text2"))
    component.gives(
        flow.step(component, "template", [first, between, second], template=first.text + between.text + second.text)
    )


def passing(flow: Flow, component: Component) -> None:
    """It only changed the type of a value, or stored what the history holds anyway."""
    given = flow.given(component, "input_message", "input_data", "message", "data_list")
    waited_for = joined("", given, *flow.wired(component, "ignored_message"))
    component.gives(
        given
        if waited_for.after == given.after
        else replace(given, after=waited_for.after, wire=None, is_conditional=waited_for.is_conditional)
    )


def history(flow: Flow, component: Component) -> None:
    if component["mode"].text == "Store":
        return passing(flow, component)
    speakers = {
        "sender": "'User' if row.role == 'user' else 'Machine'",
        "sender_name": "'User' if row.role == 'user' else 'AI'",
    }
    line = formatted(
        component["template"].text or "{sender_name}: {text}", lambda key: speakers.get(key, "row.content")
    )
    role = {"User": "user", "Machine": "assistant"}.get(component["sender_type"].text)
    rows = "data" + (f" | selectattr('role', '==', '{role}')" if role else "")
    rows += " | list | reverse" if component["order"].text == "Descending" else ""
    made = flow.step(component, "template", [], template=f"{{% for row in {rows} %}}{line}\n{{% endfor %}}")
    past = flow.drawing.shared("chat_history", limit=component["n_messages"].whole(100, 0, 100_000))
    flow.drawing.wire(End(past, "data"), component.key, "data")
    if component["session_id"]:
        flow.drawing.changed(component.key, _("It reads this conversation, and not a named session."))
    return component.gives(made)


def file(flow: Flow, component: Component) -> None:
    given = flow.variable(as_name(component.title).lower() or "file", label=component.title, type="file", required=True)
    flow.drawing.changed(
        ENTRY, _("An export holds no files. “%(name)s” is now a field to attach one to.", name=component.title)
    )
    component.gives(Given.of(f"{given.value}.text"))


def _cell(given: Given, row: str, key: str) -> str:
    """A plain text is its own `text`."""
    if given.keys is None:
        return f"{row} if {row} is string else {row}.text" if key == "text" else member(row, key)
    return member(row, ours) if (ours := given.keys.get(key, key)) else row
