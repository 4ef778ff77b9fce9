from functools import partial

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.fairness import Limiter
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.helpers.tasks import Task
from graphs.nodes.support.services import services_of
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render
from graphs.web.pages import fetch

_READ = Task("graphs.web.feeds:read", Limiter("feeds", 4, per_client=2), seconds=60, megabytes=1_000)


async def run(step: Step) -> Outputs:
    url = step.settings["url"].strip()
    address = await render(url, step.names) if url else as_text(step.input)
    return {"output": await step.once(partial(_read, step, address))}


async def _read(step: Step, address: str) -> Value:
    page = await fetch(address, await services_of(step).reach())
    feed = await _READ(page.content, page.address)
    if not feed["is_whole"]:
        text = _(
            "A feed is cut off or very long. Only its first %(count)s stories were read.", count=len(feed["stories"])
        )
        step.note(text, in_chat=True)
    return feed["stories"]


NODE = NodeType(
    key="read_feed",
    title=_("Read a feed"),
    icon="rss",
    help=_("Takes the URL of an RSS or Atom feed, and gives a list of id, title, url, published and text."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(LineTemplate("url", _("URL"), help=_("Empty: its input.")),),
    glance="url",
    run=run,
)
