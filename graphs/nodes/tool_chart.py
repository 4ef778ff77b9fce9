from dataclasses import replace

from graphs.agents.earlier_results import SOURCE
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Choice
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.inputs.files import File
from graphs.nodes.chart import KINDS, SERIES, TITLE, X, Y
from graphs.nodes.support.making import ROWS, data_in, made_once, make_chart
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, schema_of
from graphs.outputs.tasks import Chart
from graphs.templating.templates import render

_DESCRIPTION = "Draws a chart of an earlier result, and shows it to the user."
_CUE = r"\b(chart|plot|graph|draw|pie)|график|диаграм"
_WORKED = (("Draw a chart.", {"kind": "bar"}), ("Plot the trend.", {"kind": "line"}), ("Show a pie.", {"kind": "pie"}))
_PARAMETERS = {
    "kind": "The kind of chart.",
    "x": "The column of labels, or of the x axis. By default, the first.",
    "y": "The column of numbers, or several with commas between them. By default, the last.",
    "series": "A column whose values each get a colour, if any.",
    "title": "A title, in the user's language.",
}


async def resolve(step: Step) -> list[Tool]:
    fixed = {name: step.settings[name] for name in _PARAMETERS} | {
        "title": await render(step.settings["title"], step.names)
    }

    async def make(arguments: Arguments) -> File:
        chart = Chart(*(value or _as_names(arguments.get(name)) for name, value in fixed.items()))
        if chart.kind not in KINDS:
            raise Failure(f"The kind must be one of: {', '.join(KINDS)}.")
        return await make_chart(step, chart, await data_in(step, arguments))

    async def call(arguments: Arguments) -> Value:
        return await made_once(step, lambda: make(arguments))

    chosen = [
        {"name": name, "type": "string", "description": text, "required": name == "kind"}
        for name, text in _PARAMETERS.items()
        if not fixed[name]
    ]
    parameters = schema_of([*chosen, SOURCE, ROWS])
    if not fixed["kind"]:
        parameters["properties"]["kind"]["enum"] = list(KINDS)
    description = step.settings["description"] or _DESCRIPTION
    return [Tool("chart", description, parameters, call, worked=_WORKED, cue=_CUE, gives_data=False)]


def _as_names(given: Value) -> str:
    return ", ".join(map(as_text, given)) if isinstance(given, list) else as_text(given)


NODE = NodeType(
    key="tool_chart",
    title=_("Chart tool"),
    icon="chart-column",
    role=Role.CONFIG,
    help=_("Lets an agent draw an earlier tool's result as a chart. The model chooses whatever is left empty here."),
    outputs=EXTENSION_OUT,
    settings=(
        Choice("kind", _("Kind of chart"), "", options={"": _("The model chooses"), **KINDS}),
        replace(X, required=False),
        replace(Y, required=False),
        SERIES,
        TITLE,
        DESCRIPTION,
    ),
    glance="title",
    run=resolve,
)
