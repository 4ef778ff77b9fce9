"""A knowledge base's file as its passages, and as it came."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from graphs import access
from graphs.access import Request
from graphs.infra import pieces
from graphs.models import Document
from graphs.pages.files import as_download

PASSAGES_PER_PAGE = 50


def source(request: Request, base_id: int) -> HttpResponseBase:
    """What a citation opens: a PDF itself, at the page in the address's fragment, or else the passage."""
    try:
        base = access.knowledge(request.user, base_id)
    except Http404:
        return render(request, "knowledge/source_gone.html", status=404)
    name = request.GET.get("name", "")
    if not (document := base.searchable().filter(name=name, site=None).last()):
        if base.documents.filter(name=name).exists():  # uploaded anew, and its row says why it is not read yet
            return redirect(base)
        return render(request, "knowledge/source_gone.html", {"base": base, "name": name}, status=404)
    if document.read_as == "PDF":
        return _original(document, shown_as="application/pdf")
    cited = request.GET.get("passage", "")
    key = int(cited) if cited.isdecimal() and len(cited) < 18 else 0
    found = document.current_passages().filter(Q(pk=key) | Q(first_key=key)).values_list("pk", flat=True).first()
    if key and not found:
        messages.info(request, _("The file has been read again since it was cited, so that passage cannot be marked."))
    before = document.current_passages().filter(pk__lt=found or 0).count()
    return redirect(f"{reverse('document', args=[base.pk, document.pk])}?page={before // PASSAGES_PER_PAGE + 1}")


def passages(request: Request, base_id: int, document_id: int) -> HttpResponse:
    base = access.knowledge(request.user, base_id)
    document = get_object_or_404(base.searchable().select_related("site"), pk=document_id)
    rows = document.current_passages().only("document", "page", "text", "first_key")
    page = Paginator(rows, PASSAGES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"team": access.team(request.user, base.team_id), "base": base, "document": document, "page": page}
    return render(request, "knowledge/passages.html", context)


def original(request: Request, base_id: int, document_id: int) -> HttpResponseBase:
    document = get_object_or_404(access.knowledge(request.user, base_id).documents, pk=document_id)
    if not document.has_original():
        raise Http404
    return _original(document)


def _original(document: Document, shown_as: str = "") -> HttpResponseBase:
    return as_download(document.name, pieces.each_of(document.pieces), shown_as)
