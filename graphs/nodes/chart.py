from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Phrase, _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice, Line
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.making import make_chart
from graphs.outputs.tasks import Chart
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render

KINDS: dict[str, Phrase | str] = {
    "bar": _("Bars"),
    "line": _("Line chart"),
    "area": _("Area"),
    "pie": _("Pie"),
    "scatter": _("Scatter"),
}
X = Line("x", _("Column of labels"), required=True, help=_("Along the bottom, or the names of a pie's slices."))
Y = Line("y", _("Column of values"), required=True, help=_("Or several, with commas between them."))
SERIES = Line("series", _("Column of series"), help=_("Each of its values gets a colour."))
TITLE = LineTemplate("title", _("Chart title"))


async def run(step: Step) -> Outputs:
    title = await render(step.settings["title"], step.names)
    chart = Chart(*(step.settings[name] for name in ("kind", "x", "y", "series")))._replace(title=title)
    return {"output": await make_chart(step, chart, step.input)}


NODE = NodeType(
    key="chart",
    title=_("Chart"),
    icon="chart-column",
    help=_("Draws a list of objects as a chart, and gives the picture. Rows with the same label are added up."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(Choice("kind", _("Kind of chart"), "bar", options=KINDS), X, Y, SERIES, TITLE),
    glance="y",
    run=run,
)
