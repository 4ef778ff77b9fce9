"""What a node of Dify's does when it fails: take a branch, give a default, or try again."""

from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import ON_FAILURE, ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.dify.values import typed
from graphs.importers.writing import literal, member


def handle_failure(flow: Flow, block: Block) -> None:
    """Call it once the block is drawn."""
    strategy, drawing = block.data["error_strategy"].text, flow.drawing
    if block.data["retry_config"]["retry_enabled"] and block.kind != "http-request":
        drawing.changed(block.key, _("Its retries were left out. A request to a model is tried again by itself."))
    if flow.is_read(block.id, "status_code") and block.kind == "http-request":
        strategy = strategy or "default-value"  # Dify goes on, so that the flow can test the status
    if strategy not in (ON_FAILURE, "default-value") or block.key not in drawing.cards or block.outlets is None:
        return
    failed = End(block.key, "error")
    errors = {"error_type": Ref("", "'Error'", "string")}
    if flow.is_read(block.id, "error_message"):
        failed = flow.extra(block, "template", _("Why it failed"), [failed])
        errors["error_message"] = Ref("steps", failed.node, "string", is_optional=True)
    if strategy == ON_FAILURE:
        block.outlets[ON_FAILURE] = [failed]
        block.outputs = {
            name: replace(ref, is_optional=True, may_be_skipped=True) for name, ref in block.outputs.items()
        }
    else:
        _give_defaults(flow, block, failed)
    block.outputs |= errors


def _give_defaults(flow: Flow, block: Block, failed: End) -> None:
    assert block.outlets
    defaults = {each["key"].text: typed(each["value"].value, each["type"].text) for each in block.data["default_value"]}
    defaults = {"status_code": 500} | defaults
    has_ended_well = f"{member('steps', block.key)} is not none"
    entries = (
        f"  {literal(name)}: {ref.jinja} if {has_ended_well} else {literal(defaults.get(name))},\n"
        for name, ref in block.outputs.items()
    )
    key = flow.extra(block, "expression", _("Or its default"), [], expression=f"{{\n{''.join(entries)}}}").node
    # Into `event`, or what is made of it would count as an error's text, and stay out of the history.
    flow.drawing.wire_all([*block.outlets.get(ONWARD, ()), failed], key, "event")
    block.outlets[ONWARD] = [End(key, "output")]
    block.outputs = {name: Ref.of_step(key, "object").at(name, ref.kind) for name, ref in block.outputs.items()}
