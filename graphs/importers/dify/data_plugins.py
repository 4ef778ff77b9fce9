"""The plugins that run SQL, and those that export Markdown as a file."""

from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.data import Data
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, in_a_prompt
from graphs.importers.drawing import DATABASE
from graphs.importers.queries import check_query
from graphs.importers.writing import literal, printed

# By the tool's name: the parameter with the query, the key of the rows in its JSON, and its usual format
QUERIES = {"sql_execute": ("query", "result", "json"), "sql_query": ("query_sql", "records", "markdown")}
EXPORTS = {f"md_to_{form}": form for form in ("docx", "xlsx", "csv", "md")}

_AS_A_MARKDOWN_TABLE = """\
{% if input %}| {{ input[0] | list | join(' | ') }} |
|{% for name in input[0] %} --- |{% endfor %}
{% for row in input %}|{% for name in row %} {{ row[name] | markdown_text }} |{% endfor %}
{% endfor %}{% endif %}"""


def query(flow: Flow, block: Block) -> None:
    parameter, key_of_rows, usual_format = QUERIES[block.data["tool_name"].text]
    template = _template(flow, block, parameter)
    check_query(flow.drawing, block.key, template, _given(block, "db_uri").text or _given(block, "db_type").text)
    rows = End(flow.step(block, "sql", query=template, connection=DATABASE), "output")
    form = _given(block, "format").text or _given(block, "output_format").text or usual_format
    if form in ("csv", "xlsx"):
        _give_a_file(flow, block, rows, f"result.{form}")
        return
    last = rows
    block.outputs = {"text": replace(Ref.of_step(block.key, "string"), wire=None, is_json_text=True)}
    if flow.is_read(block.id, "json"):
        expression = f"[{{{literal(key_of_rows)}: input}}]"
        last = flow.extra(block, "expression", _("Rows"), [rows], expression=expression)
        block.outputs["json"] = Ref.of_step(last.node, "array[object]")
    if flow.is_read(block.id, "text") and form != "json":
        table = _AS_A_MARKDOWN_TABLE.replace("input", Ref.of_step(block.key, "any").value)
        last = flow.extra(block, "template", _("Rows"), [last], template=table)
        block.outputs["text"] = Ref.of_step(last.node, "string")
    block.outlets = {ONWARD: [last]}


def export(flow: Flow, block: Block) -> None:
    form, name = EXPORTS[block.data["tool_name"].text], _template(flow, block, "output_filename").strip() or "export"
    text = End(flow.step(block, "template", template=_template(flow, block, "md_text")), "output")
    _give_a_file(flow, block, text, f"{name.removesuffix(f'.{form}')}.{form}")
    if _given(block, "docx_template_file"):
        flow.drawing.changed(block.key, _("Its template for Word was left out."))


def _give_a_file(flow: Flow, block: Block, content: End, name: str) -> None:
    """Dify's tools give a list of files."""
    file = flow.extra(block, "write_file", _("Write a file"), [content], name=name)
    listed = flow.extra(block, "expression", _("Files"), [file], expression="[input]")
    block.outlets = {ONWARD: [listed]}
    block.outputs = {"files": Ref.of_step(listed.node, "array[file]"), "text": Ref("", "''", "string")}


def _given(block: Block, name: str) -> Data:
    """Older files keep a setting bare, and newer ones with its type."""
    given = block.data["tool_parameters"][name] or block.data["tool_configurations"][name]
    return given["value"] if isinstance(given.value, dict) else given


def _template(flow: Flow, block: Block, name: str) -> str:
    if isinstance((given := _given(block, name)).value, list):
        return in_a_prompt(flow.ref(block, given.texts))
    is_a_query = name in ("query", "query_sql")
    return flow.template(block, given.text, (lambda ref: printed(ref.value)) if is_a_query else in_a_prompt)
