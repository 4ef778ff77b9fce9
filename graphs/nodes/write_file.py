from collections.abc import Iterator

from graphs.engine.checker import setting_warning
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.making import CSV_STYLE, form_of, make_file
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render


async def run(step: Step) -> Outputs:
    return {"output": await make_file(step, await render(step.settings["name"], step.names), step.input)}


def advise(node: PlannedNode) -> Iterator[Problem]:
    try:
        if (name := node.settings["name"].strip()) and not name.endswith("}"):
            form_of(name)
    except Failure as failure:
        yield setting_warning(node, "name", failure.sentence)


NODE = NodeType(
    key="write_file",
    title=_("Write a file"),
    icon="file-down",
    help=_("Makes a file of its input: a table of a list of objects, or a document of Markdown. An Exit offers it."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(
        LineTemplate(
            "name",
            _("File name"),
            "table.xlsx",
            required=True,
            help=_("Its ending picks the form: .xlsx, .csv, .docx, .md, .txt or .json."),
        ),
        CSV_STYLE,
    ),
    glance="name",
    run=run,
    advise=advise,
)
