"""What Dify's chat draws from the text of an answer, and Provod's does not."""

import re

from graphs.engine.phrases import _
from graphs.engine.values import as_text
from graphs.importers.dify.blocks import Block, selectors_in
from graphs.importers.dify.flow import Flow

_DRAWN_BLOCK = re.compile(r"``` ?(echarts|mermaid|svg|abc)\b")
_KEEP_THEIR_INPUT = ("http-request", "tool", "knowledge-retrieval")  # what they read is not in what they give


def remark_on_drawings(flow: Flow, answer: Block) -> None:
    """Such a text is made at each run, so it is known by the code, template or prompt that the answer draws on."""
    if re.search(r"<(form|button|iframe|details|div|img|video|audio)\b", answer.data["answer"].text):
        flow.drawing.changed(answer.key, _("The chat shows HTML as text."))
    written = "\n".join(as_text(block.data.value) for block in _with_its_sources(flow, answer))
    for language in sorted(set(_DRAWN_BLOCK.findall(written))):
        sentence = _("Dify draws a block of %(name)s. The chat shows its code.", name=language)
        flow.drawing.changed(answer.key, sentence)
        if language == "echarts":
            flow.drawing.changed(answer.key, _("To show a chart, wire its rows through a Chart node to the Exit."))
    if "data:image/" in written:
        sentence = _("Dify shows a picture that is written as a data URL. The chat does not draw it.")
        flow.drawing.changed(answer.key, sentence)


def _with_its_sources(flow: Flow, answer: Block) -> set[Block]:
    found, pending = {answer}, [answer]
    while pending:
        for selector in selectors_in(pending.pop().data.value):
            source = flow.blocks.get(selector[0])
            if source and source not in found and source.kind not in _KEEP_THEIR_INPUT:
                found.add(source)
                pending.append(source)
    return found
