"""Makes and stores a file or a chart, for the steps and the tools that do."""

import re
from collections.abc import Callable, Coroutine
from typing import Any

from graphs.agents import earlier_results
from graphs.documents.reading import Whole, suffix_of
from graphs.documents.tables import with_first_rows
from graphs.engine.fairness import in_thread
from graphs.engine.file_values import id_in, reference_to
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Choice, json_or_text
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.inputs.attaching import TEXT_CHARS
from graphs.inputs.files import File, check_size
from graphs.inputs.sheets import NOT_ALL
from graphs.nodes.support.services import services_of
from graphs.nodes.support.tools import Arguments, MadeFile
from graphs.outputs import tasks
from graphs.outputs.markdown import as_markdown
from graphs.outputs.tasks import FORMS, Chart, style_of_the_language
from graphs.tables.tasks import SAMPLE_ROWS

STEM_CHARS = 100

CSV_STYLE = Choice(
    "csv_style",
    _("Numbers in CSV"),
    "",
    options={"": _("By the reader's language"), "point": _("Decimal point: 1.5"), "comma": _("Decimal comma: 1,5")},
    help=_("Excel in Russian, and in most of Europe, needs the comma. Columns are then split by semicolons."),
)
ROWS = {
    "name": "rows",
    "type": "object_array",
    "description": "A few rows of your own, as objects. Never copy an earlier result here: name it as source.",
    "required": False,
}

_DECIMAL_MARKS = {"point": ".", "comma": ","}
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff\s]+')


def form_of(name: str) -> str:
    if (form := suffix_of(name.strip()).removeprefix(".")) not in FORMS:
        endings = ", ".join(f".{each}" for each in FORMS)
        raise Failure(_("The name “%(name)s” must end in one of: %(endings)s.", name=name[:120], endings=endings))
    return form


async def make_file(step: Step, name: str, value: Value) -> File:
    """With its text, as an attachment has."""
    form, store = form_of(name), services_of(step).files
    style = style_of_the_language()
    style = style._replace(decimal_mark=_DECIMAL_MARKS.get(step.settings[CSV_STYLE.name], style.decimal_mark))
    text = await in_thread(as_markdown, value)
    content = await tasks.write(form, value, style, await _pictures_in(step, text) if form == "docx" else {})
    check_size(name, content)
    whole = Whole(content.decode() if form == "json" else text)
    if len(whole.text or "") > TEXT_CHARS and form in ("csv", "xlsx"):
        whole = Whole(f"{await in_thread(with_first_rows, text, SAMPLE_ROWS)}\n({NOT_ALL})", is_outline=True)
    if not text.strip():
        step.note(_("There was nothing to write, so “%(name)s” is empty.", name=name), in_chat=True)
    file = await store.keep(_safe(name.strip()[: -len(form) - 1], "file", form), content, whole)
    return file | {"text": whole.text}


async def make_chart(step: Step, chart: Chart, value: Value) -> File:
    drawn = await tasks.draw(chart, value, style_of_the_language())
    if drawn.lacks_letters:
        step.note(_("The server has no font for some letters in the chart. Its administrator can install Noto."), True)
    if drawn.left_out:
        step.note(_("Rows that are not in the chart, as they have no x: %(count)s.", count=drawn.left_out), True)
    whole = Whole(picture_type="image/png", picture=drawn.png)
    return await services_of(step).files.keep(_safe(chart.title, "chart", "png"), drawn.png, whole) | {"text": None}


async def made_once(step: Step, make: Callable[[], Coroutine[Any, Any, File]]) -> MadeFile:
    """For a tool. A run that resumes offers the same file."""

    async def reference() -> File:
        return reference_to(await make())

    return MadeFile(await step.once(reference))


async def data_in(step: Step, arguments: Arguments) -> Value:
    """What a model has named as its source, or else has typed. With neither, the latest result."""
    source, rows, text = as_text(arguments.get("source")).strip(), arguments.get("rows"), arguments.get("text")
    if source or not (rows or text):
        return await earlier_results.value_of(step, source)
    return (json_or_text(rows) if isinstance(rows, str) else rows) or text


async def _pictures_in(step: Step, markdown: str) -> dict[str, bytes]:
    """Only stored ones. No address that a text names is fetched."""
    pictures = {}
    for url in dict.fromkeys(re.findall(r"\]\(([^()\s]+)\)", markdown)):
        whole = (key := id_in(url)) and await services_of(step).files.open({"id": key, "name": "", "type": ""})
        if whole and whole.picture:
            pictures[url] = whole.picture
    return pictures


def _safe(stem: str, default: str, form: str) -> str:
    return f"{_NOT_IN_A_NAME.sub(' ', stem)[:STEM_CHARS].strip(' .') or default}.{form}"
