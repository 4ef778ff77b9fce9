"""What nodes need from the world around a run. The server and the command line each supply their own."""

import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypedDict

from graphs.credentials.service import HttpService
from graphs.engine.checker import setting_warning
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Reference
from graphs.engine.step import Step
from graphs.engine.wires import V
from graphs.mail.servers import MailServer
from graphs.providers.addresses import Reach
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress
from graphs.tables.addresses import Database

if TYPE_CHECKING:
    from graphs.inputs.files import FileStore
    from graphs.retrieval.labels import LabelFilter


SERVICE_PORT = Port("service", V)
SERVICE_CONNECTION = Reference(
    "connection", _("Connection"), to="service", help=_("It holds the address, and the key or sign-in.")
)


@dataclass(frozen=True)
class StdioServer:
    command: list[str]
    environment: dict[str, str] = field(repr=False)


class FoundPassage(TypedDict):
    text: str
    source: str
    page: int | None
    score: float
    url: str
    labels: list[str]


class Services(Protocol):
    """Each look-up by name raises Failure if the graph's team has no such thing."""

    files: "FileStore"
    # Pauses the assistant in this conversation and calls the editors, with a reason. None unless it is published.
    takeover: Callable[[str], Awaitable[None]] | None
    # Joins the line of the graph's runs that go one at a time, and counts those ahead. None if it has no others.
    runs_ahead: Callable[[], Awaitable[int]] | None

    async def connection(self, name: str) -> Connection: ...

    async def http_service(self, name: str) -> HttpService: ...

    async def search_engine(self, name: str) -> Connection: ...

    async def database(self, name: str) -> Database: ...

    async def mail_server(self, name: str) -> MailServer: ...

    async def stdio_server(self, name: str) -> StdioServer: ...

    async def plan(self, name: str) -> Plan: ...

    async def search(
        self, knowledge: str, query: str, count: int, progress: Progress, labels: "LabelFilter | None" = None
    ) -> list[FoundPassage]: ...

    async def wait_for_first_files(
        self, knowledge: str, progress: Progress, labels: "LabelFilter | None" = None
    ) -> None: ...

    async def reach(self) -> Reach: ...


def services_of(step: Step) -> Services:
    return step.run.services


async def service_of(step: Step) -> HttpService | None:
    """The one that is wired to its port `service`, or else the one that its setting `connection` names."""
    name = step.settings.get("connection")
    if SERVICE_PORT.name in step.inputs:
        handle = step.inputs[SERVICE_PORT.name]
        if not (isinstance(handle, dict) and isinstance(name := handle.get("service"), str)):
            raise Failure(_("The port “service” takes the value of an HTTP service node."))
    elif not name:
        return None
    return await services_of(step).http_service(name)


def service_named_by(node: PlannedNode) -> str:
    """The same without a run, as far as the graph shows it. Empty for none."""
    wired = (wire.source.settings.get("service") for wire in node.wires_in if wire.target_port == SERVICE_PORT.name)
    return str(next(wired, None) or node.settings.get("connection") or "")


async def service_of_node(node: PlannedNode, services: Services) -> HttpService | None:
    """For the editor. Raises Failure if the team has none of that name."""
    return await services.http_service(name) if (name := service_named_by(node)) else None


def advise_on_url(node: PlannedNode) -> Iterator[Problem]:
    """Warns if no service is wired in, and the URL starts with neither a scheme nor a template tag."""
    url = node.settings["url"].strip()
    if any(wire.target_port == SERVICE_PORT.name for wire in node.wires_in) or re.match(
        r"https?://[^/\s]|\{", url, re.I
    ):
        return
    mended = {"url": f"https://{url}"} if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)", url) else None
    cause = _("It needs a URL that starts with http:// or https://, or an HTTP service wired in.")
    yield setting_warning(node, "url", cause, mended=mended)
