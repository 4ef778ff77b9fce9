"""Dify's Iteration and Loop."""

from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.shapes import Malformed
from graphs.importers.data import Data
from graphs.importers.dify.blocks import ONWARD, Block, selectors_in
from graphs.importers.dify.conditions import all_or_any
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.dify.values import typed
from graphs.importers.writing import literal

_ON_ERROR = {"continue-on-error": "null", "remove-abnormal-output": "skip"}
_DONE = "the loop is done"  # among a loop's outputs, where no selector can name it


def iteration(flow: Flow, block: Block) -> None:
    data, items = block.data, flow.ref(block, block.data["iterator_selector"].texts)
    first, selector = _first_of(flow, block), data["output_selector"].texts
    flattens = data["flatten_output"].value is not False
    at_once = data["parallel_nums"].whole(10, 1, 100) if data["is_parallel"] else 1
    if at_once > 1 and _holds_a_loop(flow, block):
        at_once = 1  # they would share the loop's variables
        flow.drawing.changed(block.key, _("Its passes run one by one, since it holds a loop."))
    key = flow.step(
        block,
        "for_each",
        items=items.or_else([]),
        concurrency=at_once,
        on_error=_ON_ERROR.get(data["error_handle_mode"].text, "fail"),
    )
    item, this_pass = End(key, "item"), Ref("steps", key)
    block.outputs = {
        "item": replace(this_pass.at("item", items.item_kind), wire=item, is_optional=False),
        "index": replace(this_pass.at("index", "number"), is_optional=False),
    }
    body = flow.draw_within(block, first, [item])
    result = flow.ref(_end_of(block, first, body), selector)
    if not result.wire or result.may_be_skipped or result.wire.node not in {each.key for each in body} | {key}:
        ends = [item, *_last_outlets(body)]
        result = Ref.of_step(
            flow.extra(block, "expression", _("The pass's result"), ends, expression=result.jinja).node, result.kind
        )
    assert result.wire
    flow.drawing.wire(result.wire, key, "next")
    onward, kind = End(key, "output"), f"array[{result.kind}]"
    if flattens and (result.kind.startswith("array") or result.kind == "any"):
        onward = flow.extra(block, "expression", _("As one list"), [onward], expression="input | flatten")
        kind = result.kind if result.kind != "any" else kind
    block.outlets, block.outputs = {ONWARD: [onward]}, {"output": Ref.of_step(onward.node, kind)}


def loop(flow: Flow, block: Block) -> None:
    """Its variables are state that lasts for the run. A While loop's condition can read that, and not its body."""
    data, drawing, first = block.data, flow.drawing, _first_of(flow, block)
    starts = [_declare(flow, block, variable) for variable in data["loop_variables"]]
    members = {each.id for each in flow.blocks.values() if each.parent is block}
    breaks, operator = list(data["break_conditions"]), data["logical_operator"].text
    early = [each for each in breaks if members.isdisjoint(selector[0] for selector in selectors_in(each.value))]
    has_flag = early != breaks or any(flow.blocks[key].kind == "loop-end" for key in members)
    is_over = [all_or_any(flow, block, early, operator)] if early and (early == breaks or operator == "or") else []
    if has_flag:
        block.outputs[_DONE] = Ref("state", drawing.declare_state(f"{block.key}_done", False, "run"), "boolean")
        starts.append({"name": block.outputs[_DONE].name, "expression": "false"})
        is_over.append(block.outputs[_DONE].jinja)
    count, triggers = data["loop_count"].whole(10, 1, 100_000), flow.triggers(block)
    if starts:
        triggers = [flow.extra(block, "set_state", _("Before the loop"), triggers, values=starts)]
    condition = " and ".join([f"index < {count}", *(f"not ({test})" for test in is_over)])
    key = flow.step(block, "while_loop", triggers, condition=condition, max_iterations=count)
    block.outputs.setdefault("index", Ref("steps", key).at("index", "number"))
    body = flow.draw_within(block, first, [End(key, "body")])
    if early != breaks:
        done = block.outputs[_DONE]
        test = f"{done.jinja} or {all_or_any(flow, _end_of(block, first, body), breaks, operator)}"
        rows = [{"name": done.name, "expression": f"true if {test} else false"}]
        flow.extra(block, "set_state", _("Is it done?"), [End(key, "body"), *_last_outlets(body)], values=rows)
    block.outlets = {ONWARD: [End(key, "output")]}


def loop_end(flow: Flow, block: Block) -> None:
    if not (block.parent and _DONE in block.parent.outputs):
        raise Malformed("it stands in no loop")
    flow.step(block, "set_state", values=[{"name": block.parent.outputs[_DONE].name, "expression": "true"}])


def pass_start(flow: Flow, block: Block) -> None:
    block.outlets = {ONWARD: flow.triggers(block)}


def _holds_a_loop(flow: Flow, block: Block) -> bool:
    return any(
        each.kind == "loop" or _holds_a_loop(flow, each) for each in flow.blocks.values() if each.parent is block
    )


def _declare(flow: Flow, block: Block, variable: Data) -> dict[str, str]:
    label, kind, given = variable["label"].text, variable["var_type"].text, variable["value"]
    is_read = variable["value_type"].text == "variable"
    value = flow.ref(block, given.texts).jinja if is_read else literal(typed(given.value, kind))
    block.outputs[label] = Ref("state", flow.drawing.declare_state(label, None, "run"), kind)
    return {"name": block.outputs[label].name, "expression": value}


def _first_of(flow: Flow, block: Block) -> Block:
    first = flow.blocks.get(block.data["start_node_id"].text)
    members = (each for each in flow.blocks.values() if each.parent is block and each.kind != "note")
    if not (
        first := first
        if first and first.parent is block
        else next((each for each in members if not each.sources), None)
    ):
        raise Malformed("its body is empty")
    return first


def _end_of(block: Block, first: Block, body: list[Block]) -> Block:
    """Stands for whatever reads once the whole pass is over."""
    end = Block("", "", Data({}), None, block, key=block.key)
    end.ancestors, end.preceded_by = {*body, block, *block.ancestors}, {first, *first.preceded_by}
    return end


def _last_outlets(body: list[Block]) -> list[End]:
    last = [each for each in body if not each.targets]
    return list(dict.fromkeys(end for each in last for ends in (each.outlets or {}).values() for end in ends))
