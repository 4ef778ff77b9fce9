"""Gives a tool's result the outputs that it has in Dify: `text`, `json`, `files`, and the fields of its schema."""

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, kind_of

_KINDS = {"text": "string", "json": "array[object]", "files": "array[file]"}
_OF_A_FAILURE = {"error_message", "error_type"}


def give_outputs(flow: Flow, block: Block, code: str, has_fields: bool = False) -> None:
    """`code` makes an object with all of them out of the step's result. It is left out if none is read."""
    names = flow.names_read_from(block.id) - _OF_A_FAILURE
    if not names:
        return
    made = flow.extra(block, "code", _("As Dify gives it"), [End(block.key, "output")], code=code)
    result, schemas = Ref.of_step(made.node, "object"), block.data["output_schema"]["properties"]
    block.outlets = {ONWARD: [made]}
    block.outputs = {name: result.at(name, kind_of(schemas[name].value)) for name in sorted(names) if has_fields}
    block.outputs |= {name: result.at(name, kind) for name, kind in _KINDS.items()}
