import re
from collections.abc import Iterator

from graphs.engine.checker import setting_warning
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.sql import CONNECTION, LIMITS, remark_on_a_cut, run_query
from graphs.tables.parameters import MARK, VALUE_IS_NO_QUERY, Query
from graphs.templating.sources import CodeTemplate
from graphs.templating.templates import render_apart


async def run(step: Step) -> Outputs:
    text, values = await render_apart(step.settings["query"], step.names_or_null, MARK)
    if None in values:
        _remark_on_unknown_variables(step)
    if not (result := await run_query(step, Query(text, tuple(values)))):
        return {"output": []}
    remark_on_a_cut(step, result)
    return {"output": result["rows"]}


def _remark_on_unknown_variables(step: Step) -> None:
    """A mistyped one is null, which equals nothing, and so gives a result that looks right."""
    for name in sorted({*re.findall(r"\bvars\.(\w+)", step.settings["query"])} - {*step.scheduler.variables}):
        step.note(_("There is no variable “%(name)s”, so the query was given null for it.", name=name), in_chat=True)


def advise(node: PlannedNode) -> Iterator[Problem]:
    if re.match(r"\s*\{\{", node.settings["query"]):
        yield setting_warning(node, "query", VALUE_IS_NO_QUERY)


NODE = NodeType(
    key="sql",
    title=_("SQL"),
    icon="database",
    help=_("Queries the attached spreadsheets, its input, or a database, and gives a list of objects."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(
        CodeTemplate(
            "query",
            _("Query"),
            required=True,
            placeholder="select * from sales where town = {{ message }}",
            help=_("Each {{ … }} is a bound value. “Sales 2026.xlsx” is the table sales_2026, and its input is input."),
        ),
        CONNECTION,
        *LIMITS,
    ),
    glance="query",
    run=run,
    advise=advise,
)
