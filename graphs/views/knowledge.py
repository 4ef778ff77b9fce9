"""A team's knowledge bases and their files."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from graphs.documents.extract import READERS
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.knowledge import ingest
from graphs.models import Document, KnowledgeBase, MemberRole
from graphs.services import TeamServices
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.files import check_size
from graphs.views.forms import KnowledgeForm

TRIAL_PASSAGES = 5


def bases(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR if request.method == "POST" else MemberRole.VIEWER)
    form = KnowledgeForm(request.POST or None, instance=KnowledgeBase(team=team))
    if form.is_valid():
        return redirect(form.save())
    listed = team.knowledge_bases.annotate(files=Count("documents")).order_by("name")
    return render(request, "knowledge/list.html", {"team": team, "bases": listed, "form": form})


def base(request: Request, base_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id)
    documents = list(found.documents.exclude(state=Document.State.ARRIVING).defer("content").order_by("-pk"))
    context = {
        "team": access.team(request.user, found.team_id),
        "base": found,
        "documents": documents,
        "busy": any(each.state in (Document.State.WAITING, Document.State.READING) for each in documents),
        "accept": ",".join(READERS),
        "megabytes": ingest.FILE_BYTES // 10**6,
    }
    return render(request, "knowledge/base.html", context)


@require_POST
def upload(request: Request, base_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    for file in request.FILES.getlist("files"):
        try:
            check_size(file, ingest.FILE_BYTES)
            ingest.add(found, str(file), file)
        except Failure as failure:
            messages.error(request, f"{file}: {failure}")
    return redirect(found)


@require_POST
def retry_document(request: Request, base_id: int, document_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    ingest.retry(found.documents.filter(pk=document_id))
    return redirect(found)


@require_POST
def delete_document(request: Request, base_id: int, document_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    get_object_or_404(found.documents.defer("content"), pk=document_id).delete()
    return redirect(found)


@require_POST
def delete(request: Request, base_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    found.delete()
    return redirect("knowledge_bases", found.team_id)


async def search(request: Request, base_id: int) -> HttpResponse:
    found = await in_database(access.knowledge, request.user, base_id)
    result: dict[str, object] = {}
    if query := request.GET.get("q", "").strip():
        try:
            services = TeamServices(found.team_id, request.user)
            result["passages"] = await services.search(
                found.name, query, TRIAL_PASSAGES, lambda text, progress=None: None
            )
        except Failure as failure:
            result["error"] = failure
    return await in_database(render, request, "knowledge/found.html", result)
