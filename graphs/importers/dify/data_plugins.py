"""The plugins that run SQL, export Markdown as a file, send mail or read a feed."""

import re
from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.importers.data import Data
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, in_a_prompt
from graphs.importers.drawing import DATABASE, MAIL_SERVER
from graphs.importers.queries import check_query
from graphs.importers.writing import literal, printed

# By the tool's name: the parameter with the query, the key of the rows in its JSON, and its usual format
QUERIES = {"sql_execute": ("query", "result", "json"), "sql_query": ("query_sql", "records", "markdown")}
EXPORTS = {f"md_to_{form}": form for form in ("docx", "xlsx", "csv", "md")}
MAILS = ("send_mail", "send_mail_batch")
_FEED_ADDRESSES = ("url", "feed_url", "rss_url")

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


def mail(flow: Flow, block: Block) -> None:
    """The batch takes its recipients as a JSON list."""
    listed = json_or_text(_given(block, "send_to").text) if isinstance(_given(block, "send_to").value, str) else None
    to = (
        flow.template(block, ", ".join(Data(listed).texts))
        if isinstance(listed, list)
        else _template(flow, block, "send_to")
    )
    texts = {"to": to, "subject": _template(flow, block, "subject"), "body": _template(flow, block, "email_content")}
    lost = [name for name in ("cc", "bcc", "reply_to") if _given(block, name).value not in (None, "", "[]", [])]
    lost += ["send_to"] * (block.data["tool_name"].text == "send_mail_batch" and not isinstance(listed, list))
    attached = _given(block, "attachments")
    files = flow.ref(block, attached.texts).value if attached and isinstance(attached.value, list) else "none"
    # The step attaches whatever files its input holds, so it is given only those that are meant.
    chosen = flow.extra(block, "expression", _("Files"), flow.triggers(block), expression=files)
    block.outputs = {
        "text": replace(
            Ref.of_step(flow.step(block, "send_mail", [chosen], connection=MAIL_SERVER, **texts), "string"),
            wire=None,
            is_json_text=True,
        )
    }
    flow.drawing.note_mail(block.key, lost)


def feed_address_in(block: Block) -> str:
    """Dify has no plugin of its own for feeds, so one is known by its name and by the name of its address."""
    is_a_reader = re.search("rss", f"{block.data['provider_id'].text} {block.data['tool_name'].text}", re.IGNORECASE)
    return next((name for name in _FEED_ADDRESSES if is_a_reader and _given(block, name)), "")


def feed(flow: Flow, block: Block) -> None:
    stories = Ref.of_step(
        flow.step(block, "read_feed", url=_template(flow, block, feed_address_in(block))), "array[object]"
    )
    block.outputs = {"json": stories, "text": replace(stories, kind="string", wire=None, is_json_text=True)}
    flow.drawing.note_feed(block.key)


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
