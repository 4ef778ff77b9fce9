"""The conditional router, and the loop."""

from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.shapes import Malformed
from graphs.importers.langflow.flow import Component, Flow, Given
from graphs.importers.writing import literal

RETURNS = "item"  # the handle at which a loop's pass ends

_TESTS = {
    "equals": "{x} == {v}",
    "not equals": "{x} != {v}",
    "contains": "{v} in {x}",
    "starts with": "{x} is startingwith({v})",
    "ends with": "{x} is endingwith({v})",
    "regex": "{x} is matching('^(?:' ~ {v} ~ ')')",
}
_ORDERS = {"less than": "<", "less than or equal": "<=", "greater than": ">", "greater than or equal": ">="}
_NUMBER = r"^\s*[-+]?[0-9]*\.?[0-9]+\s*$"


def router(flow: Flow, component: Component) -> None:
    tested, sought = flow.on_a_wire(component, flow.given(component, "input_text")), flow.given(component, "match_text")
    is_wired = "match_text" in component.sources
    sought = flow.on_a_wire(component, sought) if is_wired and not sought.value else sought
    x, v = "input | string", f"{sought.value} | string" if is_wired else literal(component["match_text"].text)
    operator = component["operator"].text or "equals"
    if operator in _ORDERS:
        test = f"input is matching({literal(_NUMBER)}) and input | float {_ORDERS[operator]} {v} | float"
    elif operator not in _TESTS:
        raise Malformed(f"“{operator}” is no operator")
    elif component["case_sensitive"] or operator == "regex":
        test = _TESTS[operator].format(x=x, v=v)
    else:
        test = _TESTS[operator].format(x="input | lower", v=f"{v} | lower")
    messages = {side: flow.given(component, f"{side}_case_message", "message") for side in ("true", "false")}
    flow.step(component, "condition", [tested, sought, *messages.values()], expression=test)
    assert tested.wire
    flow.drawing.feed(tested.wire, component.key)
    component.outputs = {}
    for side, message in messages.items():
        end = End(component.key, side)
        is_passed_on = not message.text or message.wire == tested.wire
        given = tested if is_passed_on else message
        component.outputs[f"{side}_result"] = replace(
            given, after=(end,), wire=end if is_passed_on else None, is_conditional=True
        )


def loop(flow: Flow, component: Component) -> None:
    rows = flow.given(component, "data")
    if not rows.value:
        raise Malformed("nothing is wired to its input")
    done = flow.step(
        component,
        "for_each",
        [rows],
        items=rows.value
        if rows.is_list
        else f"{rows.value} if {rows.value} is sequence and {rows.value} is not string else [{rows.value}]",
    )
    item = End(component.key, "item")
    component.outputs = {
        "item": Given.of(
            f"{done.value}.item", after=(item,), wire=item, keys=rows.keys, is_conditional=done.is_conditional
        ),
        "done": replace(done, is_list=True),
    }


def close_loop(flow: Flow, component: Component) -> None:
    """Call it once its body is drawn."""
    for returned in flow.wired(component, RETURNS):
        if end := flow.on_a_wire(component, returned).wire:
            flow.drawing.wire(end, component.key, "next")
