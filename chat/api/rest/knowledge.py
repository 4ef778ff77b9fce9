"""Keeping a knowledge base current, and searching it."""

import shutil
import tempfile
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from ninja import Query as InQuery
from ninja import Router, Schema
from pydantic import Field

from chat.api.protocol import ApiError
from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import TeamId, team_of
from graphs import access, removing
from graphs.costs.ledger import Ledger, Payer
from graphs.engine import limits
from graphs.engine.fairness import in_thread
from graphs.infra.database import in_database
from graphs.inputs.files import too_large
from graphs.knowledge import ingest, labelling
from graphs.knowledge.bases import base_named, found_or_made
from graphs.models import Document, KnowledgeBase, MemberRole
from graphs.providers.messages import UNWATCHED
from graphs.retrieval.labels import label_filter
from graphs.services import TeamServices

router = Router(tags=["knowledge"])

TAKES_BYTES = {"requestBody": {"required": True, "content": {"application/octet-stream": {"schema": {}}}}}


class File(Schema):
    name: str
    title: str = Field(description="A web page's own title, if it has one. Otherwise the name")
    labels: list[str]
    state: str = Field(description="`waiting` or `reading`, and in the end `ready` or `failed`")
    remark: str = Field(description="Why it failed, or what was not read")
    read_as: str
    is_recognised: bool = Field(description="Whether some of its text comes from text recognition")
    passage_count: int

    @staticmethod
    def resolve_labels(document: Document) -> list[str]:
        return document.carried_labels


class Files(Schema):
    files: list[File]


class Page(Body):
    url: str
    labels: list[str] | None = Field(None, description="Left out, it keeps those that it has")


class Labels(Body):
    labels: list[str]


class Reading(Body):
    files: list[str] = Field(description="Their names", max_length=10_000)


class Query(Body):
    query: Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_CHARS)]
    top_k: Annotated[int, Field(ge=1, le=200, strict=True)] = 4
    labels: str | list[str] = Field([], description="Only files with these. Left out, every file; empty, a refusal")
    labels_match: Literal["any", "all"] = "any"


class FoundPassage(Schema):
    text: str
    source: str
    page: int | None
    score: float
    url: str
    labels: list[str]


class Passages(Schema):
    passages: list[FoundPassage]


@router.get("/knowledge/{name}", response=or_refusal(Files))
async def list_files(request: ApiRequest, name: str, team: TeamId = None) -> dict[str, list[Document]]:
    """Where a file is being replaced, the new one is listed. A site's pages are listed with the site."""
    base = await in_database(base_of, request, name, team, MemberRole.VIEWER)
    return {"files": await in_database(latest_of, base.files())}


@router.put("/knowledge/{name}/files/{path:filename}", response=or_refusal(File), openapi_extra=TAKES_BYTES)
async def put_file(
    request: ApiRequest, name: str, filename: str, labels: InQuery[list[str] | None] = None, team: TeamId = None
) -> Document:
    """A missing base is made on the built-in model. An unchanged file is not read again.

    Repeat `labels` for each label. With none, the file keeps those that it has.
    """
    home = await in_database(team_of, access.manager(request.auth), team, MemberRole.EDITOR)
    if request.content_type == "multipart/form-data":
        raise invalid(None, "Send the file's bytes as the body, as curl -T does, and not as a form.")
    checked = None if labels is None else labelling.checked(labels)
    with tempfile.TemporaryFile() as file:
        await in_thread(shutil.copyfileobj, request, file)
        if file.tell() > ingest.FILE_BYTES:
            raise ApiError(413, str(too_large(ingest.FILE_BYTES)), "request_too_large")
        file.seek(0)
        document = await in_database(lambda: ingest.add(found_or_made(home, name), filename, file, checked))
    return await in_database(_as_it_is_now, document)


@router.patch("/knowledge/{name}/files/{path:filename}", response=or_refusal(File))
async def set_labels(request: ApiRequest, name: str, filename: str, given: Labels, team: TeamId = None) -> Document:
    """They take the place of its labels. It is not read again."""
    base = await in_database(base_of, request, name, team, MemberRole.EDITOR)
    namesakes = base.files().filter(name=ingest.stored_name(filename))
    await in_database(labelling.change, namesakes, lambda _before: given.labels)
    if not (found := await in_database(latest_of, namesakes)):
        raise Http404
    return found[0]


@router.post("/knowledge/{name}/read", response=or_refusal(Files))
async def read_again(request: ApiRequest, name: str, asked: Reading, team: TeamId = None) -> dict[str, list[Document]]:
    """Reads these files again from their originals. They answer as before meanwhile."""
    base = await in_database(base_of, request, name, team, MemberRole.EDITOR)
    names = set(map(ingest.stored_name, asked.files))
    chosen = base.files().filter(name__in=names)
    if unknown := names - {each.name for each in await in_database(latest_of, chosen)}:
        raise invalid("files", f"The base has no file “{min(unknown)}”.")
    await in_database(ingest.retry, chosen)
    return {"files": await in_database(latest_of, chosen)}


@router.delete("/knowledge/{name}/files/{path:filename}", response=or_refusal(None, 204))
async def delete_file(request: ApiRequest, name: str, filename: str, team: TeamId = None) -> HttpResponse:
    base = await in_database(base_of, request, name, team, MemberRole.EDITOR)
    namesakes = base.files().filter(name=ingest.stored_name(filename))
    await in_database(removing.remove_documents, namesakes)
    return HttpResponse(status=204)


@router.post("/knowledge/{name}/pages", response=or_refusal(File))
async def add_page(request: ApiRequest, name: str, page: Page, team: TeamId = None) -> Document:
    """Fetches it now. Its URL is its name."""
    home = await in_database(team_of, access.manager(request.auth), team, MemberRole.EDITOR)
    labels = None if page.labels is None else labelling.checked(page.labels)
    document = await ingest.add_page(lambda: found_or_made(home, name), page.url, labels)
    return await in_database(_as_it_is_now, document)


@router.post("/knowledge/{name}/search", response=or_refusal(Passages))
async def search(request: ApiRequest, name: str, asked: Query, team: TeamId = None) -> dict[str, Any]:
    base = await in_database(base_of, request, name, team, MemberRole.VIEWER)
    labels = label_filter(asked.labels, asked.labels_match) if "labels" in asked.model_fields_set else None
    services = TeamServices(base.team_id, request.auth.user)
    async with Ledger(Payer(base.team_id, request.auth.user.pk)):
        return {"passages": await services.search(base.name, asked.query, asked.top_k, UNWATCHED.progress, labels)}


def base_of(request: ApiRequest, name: str, team: int | None, need: MemberRole) -> KnowledgeBase:
    if not (base := base_named(team_of(access.manager(request.auth), team, need), name)):
        raise Http404
    return base


def latest_of(documents: QuerySet[Document]) -> list[Document]:
    """Of each name."""
    rows = documents.exclude(state=Document.State.ARRIVING).order_by("pk")
    return list({row.name: row for row in rows}.values())


def _as_it_is_now(document: Document) -> Document:
    return Document.objects.filter(pk=document.pk).first() or document
