"""A team's knowledge bases and their files."""

from contextlib import suppress
from copy import copy

from django.contrib import messages
from django.db import OperationalError, transaction
from django.db.models import Count
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from graphs import access, removing
from graphs.access import Request
from graphs.costs.ledger import Ledger, Payer
from graphs.documents.formats import SUFFIXES
from graphs.editing.renames import follow_rename
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.infra.outages import outage_of
from graphs.knowledge import ingest, labelling
from graphs.knowledge.views.form import KnowledgeForm
from graphs.knowledge.views.sites import SiteForm
from graphs.models import Document, KnowledgeBase, MemberRole, Site
from graphs.models.fields import storable
from graphs.pages.confirming import Confirmation, is_to_be_asked, used_by
from graphs.pages.files import check_size
from graphs.providers.messages import UNWATCHED
from graphs.retrieval.labels import label_filter
from graphs.services import TeamServices

TRIAL_PASSAGES = 5


def bases(request: Request, team_id: int) -> HttpResponse:
    team = access.team(request.user, team_id, MemberRole.EDITOR if request.method == "POST" else MemberRole.VIEWER)
    form = KnowledgeForm(request.POST or None, instance=KnowledgeBase(team=team))
    if form.is_valid():
        follow_rename(request.user, team.pk, KnowledgeBase.kind, "", form.instance.name)
        return redirect(form.save())
    listed = team.knowledge_bases.annotate(file_count=Count("documents")).order_by("name")
    return render(request, "knowledge/list.html", {"team": team, "bases": listed, "form": form})


def base(request: Request, base_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR if request.POST else MemberRole.VIEWER)
    form = _save_settings(request, found) if request.POST else KnowledgeForm(instance=found)
    if form.is_valid():
        return redirect(found)
    context = {
        "team": access.team(request.user, found.team_id),
        "base": found,
        "form": form,
        "site_form": SiteForm(),
        **documents_of(found),
        "terms": upload_terms(),
    }
    return render(request, "knowledge/base.html", context)


def upload_terms() -> dict[str, object]:
    limit = ingest.FILE_BYTES
    return {"accept": ",".join(SUFFIXES), "megabytes": limit // 10**6, "bytes": limit}


def documents_of(found: KnowledgeBase) -> dict[str, object]:
    documents = list(found.files().exclude(state=Document.State.ARRIVING).order_by("-pk"))
    sites = list(found.sites.order_by("-pk"))
    return {
        "documents": documents,
        "sites": sites,
        "busy": any(each.state in Document.UNREAD for each in documents)
        or any(each.state in Site.UNREAD for each in sites),
        "answering": {each.name for each in documents if each.passage_count},
        "has_labels": any(each.labels for each in documents) or any(each.labels for each in sites),
    }


@transaction.atomic
def _save_settings(request: Request, found: KnowledgeBase) -> KnowledgeForm:
    """The files are locked, so that none is finished with the old settings after these are saved."""
    list(found.documents.select_for_update().order_by("pk").values("pk"))
    before = KnowledgeBase.objects.get(pk=found.pk)
    form = KnowledgeForm(request.POST, instance=copy(before))
    if form.is_valid():
        saved = form.save()
        follow_rename(request.user, saved.team_id, saved.kind, found.name, saved.name)
        if any(getattr(saved, field) != getattr(before, field) for field in ("connection", "model", "passage_chars")):
            ingest.read_again(saved, before)
        messages.success(request, _("Saved."))
    return form


@require_POST
def upload(request: Request, base_id: int) -> HttpResponse:
    """The page's script sends one file at a time, and shows the refusals itself."""
    return take_files(request, access.knowledge(request.user, base_id, MemberRole.EDITOR))


def take_files(request: Request, found: KnowledgeBase) -> HttpResponse:
    refusals = []
    for file in request.FILES.getlist("files"):
        try:
            check_size(file, ingest.FILE_BYTES)
            ingest.add(found, str(file), file)
        except Failure as failure:
            refusals.append(f"{file}: {failure}")
        except OperationalError as error:
            if not (sentence := outage_of(error)):
                raise
            refusals.append(f"{file}: {sentence}")
    if not request.accepts("text/html"):
        return JsonResponse({"refusals": refusals})
    for refusal in refusals:
        messages.error(request, refusal)
    return redirect(found)


@require_POST
async def add_page(request: Request, base_id: int) -> HttpResponse:
    found = await in_database(access.knowledge, request.user, base_id, MemberRole.EDITOR)
    address = request.POST.get("address", "")
    try:
        document = await ingest.add_page(lambda: found, address)
    except Failure as failure:
        messages.error(request, f"{address[:300]}: {failure}")
    else:
        if document.state == Document.State.READY:
            messages.info(request, _("That page has not changed."))
    return redirect(found)


@require_POST
async def retry_document(request: Request, base_id: int, document_id: int) -> HttpResponse:
    found = await in_database(access.knowledge, request.user, base_id, MemberRole.EDITOR)
    chosen = found.documents.filter(pk=document_id)
    failed_pages = chosen.filter(state=Document.State.FAILED, site=None).exclude(address="")
    if page := await in_database(failed_pages.first):
        with suppress(Failure):  # the copy that was stored is then read again
            await ingest.add_page(lambda: found, page.asked_as)
    await in_database(ingest.retry, failed_pages if page else chosen)
    return redirect(await in_database(found.sites.filter(documents__in=chosen).first) or found)


@require_POST
def change_files(request: Request, base_id: int) -> HttpResponse:
    """The files are chosen by name, which outlasts a new upload. Labels are added or taken off, and the others stay."""
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    chosen = found.files().filter(name__in=map(storable, request.POST.getlist("names")))
    typed, action = labelling.split(request.POST.get("labels", "")), request.POST.get("action")
    try:
        if action == "read":
            ingest.retry(chosen)
        elif not typed:
            messages.error(request, _("Type a label first."))
        elif action == "unlabel":
            labelling.change(chosen, lambda labels: [each for each in labels if each not in typed])
        else:
            labelling.change(chosen, lambda labels: labels + typed)
    except Failure as failure:
        messages.error(request, str(failure))
    return redirect(found)


@require_POST
def delete_document(request: Request, base_id: int, document_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    removing.remove_documents(found.files().filter(pk=document_id))
    return redirect(found)


@require_POST
def delete(request: Request, base_id: int) -> HttpResponse:
    found = access.knowledge(request.user, base_id, MemberRole.EDITOR)
    if is_to_be_asked(request):
        question = Confirmation(_("Delete the knowledge base “%(name)s”?") % {"name": found.name}, _("Delete"))
        question.say(_("Its files go with it. This cannot be undone."))
        question.add(*used_by(request.user, found.team_id, "knowledge", found.name))
        return question.page(request, "knowledge", found.pk)
    removing.remove_from_team(found)
    return redirect("knowledge_bases", found.team_id)


async def search(request: Request, base_id: int) -> HttpResponse:
    found = await in_database(access.knowledge, request.user, base_id)
    result: dict[str, object] = {}
    if query := request.GET.get("q", "").strip():
        try:
            services, typed = TeamServices(found.team_id, request.user), request.GET.get("labels", "").strip()
            labels = label_filter(labelling.split(typed), request.GET.get("labels_match", "")) if typed else None
            async with Ledger(Payer(found.team_id, request.user.pk)):
                passages = await services.search(found.name, query, TRIAL_PASSAGES, UNWATCHED.progress, labels)
            result["passages"] = passages
        except Failure as failure:
            result["error"] = failure
    return await in_database(render, request, "knowledge/found.html", result)
