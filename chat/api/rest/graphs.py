"""Storing, reading and publishing graphs."""

from typing import Annotated, Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpResponse
from django.utils.http import parse_etags
from ninja import Header, Query, Router, Schema
from pydantic import Field

from chat.api.rest.calls import ApiRequest
from chat.api.rest.errors import or_refusal
from graphs import access
from graphs.editing import deploying, importing
from graphs.editing.drafts import draft_of
from graphs.engine.problems import Problem
from graphs.importers import reading
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Team
from graphs.nodes.file_schema import outline
from graphs.publishing import launches
from graphs.services import missing_from_team

router = Router(tags=["graphs"])

# The file is read from its bytes, as an import is, and so gets the same sentences.
TAKES_A_FILE = {"requestBody": {"required": True, "content": {"application/json": {"schema": outline()}}}}
TeamId = Annotated[int | None, Query(description="A team other than the user's own")]
IfMatch = Annotated[str | None, Header(alias="If-Match", description="The ETag of the draft")]


class Found(Schema):
    level: str
    code: str
    message: str
    node: str | None


class Note(Schema):
    node: str
    level: str = Field(description="`changed` or `missing`")
    message: str


class Stored(Schema):
    id: UUID
    name: str
    revision: int = Field(description="In quotes, it is the draft's ETag")
    problems: list[Found] = Field(description="With the connections, knowledge and graphs that the team lacks")
    complete: bool | None = Field(
        default=None, description="Of an export of Dify or Langflow: whether nothing is missing"
    )
    notes: list[Note] = []


class Called(Schema):
    name: str
    revision: int


class Published(Stored):
    calls: list[Called] = Field(description="The graphs that went live with it, since it calls them")
    missing: list[str] = Field(description="A sentence for each thing that it or they need, and the team lacks")
    dropped_state: list[str] = Field(description="The stored state that the version before it read, and it does not")
    dropped_variables: list[str] = Field(description="The variables that the version before it took, and it does not")


class Listed(Schema):
    id: UUID
    name: str
    published: bool


class Listing(Schema):
    graphs: list[Listed]


@router.get("/graphs", response=or_refusal(Listing))
async def list_graphs(request: ApiRequest, team: TeamId = None) -> Listing:
    def load() -> Listing:
        user = access.manager(request.auth)
        rows = access.graphs_of(user).filter(team=team_of(user, team, MemberRole.VIEWER), deleted_at=None)
        found = rows.order_by("name").values_list("pk", "name", "publication")
        return Listing(graphs=[Listed(id=key, name=name, published=bool(has)) for key, name, has in found])

    return await in_database(load)


@router.post("/graphs", response=or_refusal(Stored), openapi_extra=TAKES_A_FILE)
async def create_graph(request: ApiRequest, response: HttpResponse, team: TeamId = None) -> Stored:
    def store() -> Stored:
        user = access.manager(request.auth)
        home = team_of(user, team, MemberRole.EDITOR)
        imported = reading.read(request.body)
        return _stored(importing.as_new_graph(home, user, imported), user, response, imported)

    return await in_database(store)


@router.get("/graphs/{graph_id}", response=or_refusal(dict[str, Any]))
async def export_graph(request: ApiRequest, graph_id: UUID) -> HttpResponse:
    """The draft, as a graph file."""

    def load() -> HttpResponse:
        draft = draft_of(managed_graph(request, graph_id, MemberRole.VIEWER))
        return HttpResponse(draft.file(), "application/json", headers={"ETag": f'"{draft.revision}"'})

    return await in_database(load)


@router.put("/graphs/{graph_id}", response=or_refusal(Stored), openapi_extra=TAKES_A_FILE)
async def replace_graph(
    request: ApiRequest, response: HttpResponse, graph_id: UUID, if_match: IfMatch = None
) -> Stored:
    """Replaces the draft, as one edit that can be undone. The id, the links and the shares stay."""

    def store() -> Stored:
        graph = managed_graph(request, graph_id)
        imported = reading.read(request.body)
        importing.as_draft_of(graph, request.auth.user, imported, _revisions_in(if_match))
        return _stored(graph, request.auth.user, response, imported)

    return await in_database(store)


@router.post("/graphs/{graph_id}/publish", response=or_refusal(Published))
async def publish_graph(
    request: ApiRequest, response: HttpResponse, graph_id: UUID, if_match: IfMatch = None
) -> Published:
    def publish() -> Published:
        graph = managed_graph(request, graph_id)
        launch = launches.launch_of(graph, request.auth.user)
        deploying.check_seen(launch.snapshot.top.revision, _revisions_in(if_match))
        launches.go_live(launch)
        calls = [Called(name=name, revision=part.revision) for name, part in launch.snapshot.called.items()]
        stored = _stored(graph, request.auth.user, response)
        return Published(
            **dict(stored),
            calls=calls,
            missing=list(map(str, launch.missing)),
            dropped_state=launch.dropped_state,
            dropped_variables=launch.dropped_variables,
        )

    return await in_database(publish)


def managed_graph(request: ApiRequest, graph_id: UUID, need: MemberRole = MemberRole.EDITOR) -> Graph:
    """The role is checked first, so that what the user cannot see is missing for any token."""
    graph = access.graph(request.auth.user, graph_id, need)
    access.manager(request.auth)
    return graph


def team_of(user: User, team_id: int | None, need: MemberRole) -> Team:
    return access.team_to_build_in(user) if team_id is None else access.team(user, team_id, need)


def _revisions_in(if_match: str | None) -> list[str] | None:
    """A proxy that compresses makes an ETag weak, and a shell takes its quotes away."""
    if if_match is None or if_match.strip() == "*":
        return None
    return [tag.removeprefix("W/").strip('"') for tag in parse_etags(if_match) or [if_match.strip()]]


def _stored(graph: Graph, user: User, response: HttpResponse, imported: reading.Imported | None = None) -> Stored:
    response["ETag"] = f'"{graph.revision}"'
    revision = graph.revision
    problems = [*draft_of(graph).plan.problems, *missing_from_team(graph, user)]
    stored = Stored(id=graph.pk, name=graph.name, revision=revision, problems=list(map(_found, problems)))
    if imported and imported.builder:
        stored.complete, stored.notes = imported.is_complete, [Note(**note) for note in imported.notes()]
    return stored


def _found(problem: Problem) -> Found:
    return Found(level=problem.level, code=problem.code, message=str(problem.message), node=problem.node)
