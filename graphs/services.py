"""What a run may reach: the connections, graphs and knowledge of its graph's team, and nothing of any other."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from django.contrib.auth.models import User

from graphs import access, models
from graphs.connections.holders import Holder
from graphs.connections.tokens import service_for
from graphs.credentials.service import HttpService
from graphs.editing.drafts import draft_at, draft_of
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.engine.problems import Problem
from graphs.infra.database import in_database
from graphs.inputs.files import FilesInMemory, FileStore
from graphs.knowledge import bases
from graphs.lookup import existence_check, named_rows
from graphs.mail.servers import MailServer
from graphs.models.connections import common_reach, model_connection
from graphs.models.names import row_named
from graphs.nodes import references
from graphs.nodes.support.services import FoundPassage, StdioServer
from graphs.providers.addresses import Reach
from graphs.providers.connection import Connection, server_connection
from graphs.providers.messages import Progress
from graphs.retrieval.labels import LabelFilter
from graphs.tables.addresses import Database


def directory_for(team_id: int, user: User | None) -> references.Directory:
    """Asks the database only for what a graph refers to."""

    @cache
    def plan_named(name: str) -> Plan | None:
        graph = access.callable_graphs(team_id, user).filter(name=name).first()
        return draft_of(graph).plan if graph else None

    return references.Directory(existence_check(team_id, user), plan_named)


def missing_from_team(graph: models.Graph, user: User) -> list[Problem]:
    """The connections, knowledge and graphs that its draft names, and that its team lacks."""
    problems = references.check(draft_of(graph).plan, directory_for(graph.team_id, user))
    return [problem for problem in problems if problem.code.startswith("unknown_")]


class TeamServices:
    """The `Services` of a run on the server: they look names up in one team, on one user's rights."""

    def __init__(self, team_id: int | None, user: User | None, called: dict[str, int] | None = None) -> None:
        """With `called`, the graphs that can be called are those frozen versions."""
        self.files: FileStore = FilesInMemory()
        self.takeover: Callable[[str], Awaitable[None]] | None = None
        self.runs_ahead: Callable[[], Awaitable[int]] | None = None
        self.holder: Callable[[], Holder] = lambda: Holder(user)  # called on a database thread
        self.called = called
        self.team_id = team_id
        self.user = user
        self._plans: dict[str, Plan] = {}  # a called graph stays as it was first called

    async def connection(self, name: str) -> Connection:
        connection = server_connection(name)
        # Which built-in model answers is stored, but a file that runs for no team has no database to ask.
        if connection and not (connection.is_builtin and self.team_id):
            return connection
        return await in_database(model_connection, self.team_id, name)

    async def http_service(self, name: str) -> HttpService:
        return await in_database(lambda: service_for(self._row("service", name), self.holder))

    async def search_engine(self, name: str) -> Connection:
        return await in_database(lambda: self._row("search", name).for_models())

    async def database(self, name: str) -> Database:
        return await in_database(lambda: self._row("database", name).for_queries())

    async def mail_server(self, name: str) -> MailServer:
        return await in_database(lambda: self._row("mail", name).for_mail())

    async def stdio_server(self, name: str) -> StdioServer:
        return await in_database(lambda: self._row("stdio", name).resolve())

    async def plan(self, name: str) -> Plan:
        if name not in self._plans:
            self._plans[name] = await in_database(self._load_plan, name)
        return self._plans[name]

    async def search(
        self, knowledge: str, query: str, count: int, progress: Progress, labels: LabelFilter | None = None
    ) -> list[FoundPassage]:
        # numpy stays out of a server that has no use for it
        from graphs.knowledge.search import for_an_outsider, search

        base = await in_database(self._row, "knowledge", knowledge)
        found = await search(base, self.connection, query, count, progress, labels)
        if found and not await in_database(access.may_read_knowledge, self.user, base):
            return [for_an_outsider(passage, labels) for passage in found]
        return found

    async def wait_for_first_files(self, knowledge: str, progress: Progress, labels: LabelFilter | None = None) -> None:
        await bases.wait_for_first_files(await in_database(self._row, "knowledge", knowledge), progress, labels)

    async def reach(self) -> Reach:
        return await in_database(common_reach)

    def _load_plan(self, name: str) -> Plan:
        if self.called is None:
            return draft_of(self._row("graph", name)).plan
        if not (version := models.Version.objects.defer("document").filter(pk=self.called.get(name, 0)).first()):
            raise Failure(references.unknown("graph", name))
        return draft_at(version).plan

    def _row(self, kind: str, name: str) -> Any:
        rows = named_rows(self.team_id, self.user)[kind]
        if self.team_id is None or (row := row_named(rows, self.team_id, kind, name)) is None:
            raise Failure(references.unknown(kind, name))
        return row
