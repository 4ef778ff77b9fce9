"""The writing and drawing that helper processes do for the server."""

import base64
from typing import NamedTuple

from graphs.engine.fairness import Limiter
from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.helpers.tasks import Task

SECONDS = 120
MEGABYTES = 2_000
FORMS = ("csv", "xlsx", "docx", "md", "txt", "json")

_limiter = Limiter("outputs", 4, per_client=2)
_WRITE = Task("graphs.outputs.writing:write", _limiter, SECONDS, MEGABYTES)
_DRAW = Task("graphs.outputs.charts:draw", _limiter, SECONDS, MEGABYTES)


class Style(NamedTuple):
    """How the reader's language writes numbers, and the few words that a chart may need."""

    decimal_mark: str
    others: str  # the last slice of a pie
    sum_of: str  # with %(name)s
    empty: str  # a category with no name


class Chart(NamedTuple):
    kind: str
    x: str
    y: str  # one column, or several with commas between them
    series: str = ""
    title: str = ""


class Drawn(NamedTuple):
    png: bytes
    lacks_letters: bool  # no font of the server has them
    left_out: int  # rows with no place on the scale


def style_of_the_language() -> Style:
    # Translators: only the sign between the digits counts. It is the decimal mark of charts and CSV files.
    decimal_mark = str(_("1.5"))[1]
    return Style(decimal_mark, str(_("Others")), str(_("Sum of %(name)s")), str(_("(empty)")))


async def write(form: str, value: Value, style: Style, pictures: dict[str, bytes]) -> bytes:
    """`pictures` are those that a document may show, by their addresses. Raises Failure."""
    return base64.b64decode(await _WRITE(form, value, style, pictures))


async def draw(chart: Chart, value: Value, style: Style) -> Drawn:
    """Raises Failure."""
    png, lacks_letters, left_out = await _DRAW(chart, value, style)
    return Drawn(base64.b64decode(png), lacks_letters, left_out)
