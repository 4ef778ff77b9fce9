"""What nodes need from the world around a run. The server and the command line each supply their own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypedDict

from graphs.engine.plan import Plan
from graphs.engine.step import Step
from graphs.mail.servers import MailServer
from graphs.providers.addresses import Reach
from graphs.providers.connection import Connection
from graphs.providers.messages import Progress
from graphs.tables.addresses import Database

if TYPE_CHECKING:
    from graphs.inputs.files import FileStore
    from graphs.retrieval.labels import LabelFilter


@dataclass(frozen=True)
class HttpService:
    base_url: str = field(repr=False)
    header: str
    secret: str = field(repr=False)
    reach: Reach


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
