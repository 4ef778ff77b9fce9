from functools import partial

from graphs.documents.reading import read_whole
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.nodes.support.services import services_of
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render
from graphs.web.pages import fetch


async def read(step: Step, address: Value) -> Value:
    """A result of a web search stands for its `url`."""
    address = address.get("url") if isinstance(address, dict) else address
    return await step.once(partial(_read, step, as_text(address)))


async def _read(step: Step, address: str) -> str:
    page = await fetch(address, await services_of(step).reach())
    whole = await read_whole(page.suffix, page.content, page.address)
    if whole.text is None:
        picture = _("That address holds a picture, which has no text. An HTTP request gives it as a file.")
        raise Failure(whole.caution or picture)
    if whole.caution:
        step.note(_("“%(node)s”: %(cause)s", node=page.asked_as, cause=whole.caution), in_chat=True)
    return whole.text


async def run(step: Step) -> Outputs:
    url = step.settings["url"].strip()
    return {"output": await read(step, await render(url, step.names) if url else step.input)}


NODE = NodeType(
    key="read_page",
    title=_("Read a page"),
    icon="newspaper",
    help=_("Takes a URL, and gives the page, or the document at it, as Markdown."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(LineTemplate("url", _("URL"), help=_("Empty: its input.")),),
    glance="url",
    run=run,
)
