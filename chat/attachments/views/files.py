"""Takes a file for a message that is yet to be sent, and gives it back."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from chat import access
from chat.attachments.store import StoredFiles
from graphs.access import Request
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.infra import pieces
from graphs.infra.database import in_database
from graphs.infra.outages import outage_of
from graphs.inputs.attaching import read_and_keep
from graphs.inputs.files import most_bytes_of
from graphs.pages.files import as_download, uploaded


@require_POST
async def in_the_editor(request: Request, graph_id: UUID) -> HttpResponse:
    return await _take(request, partial(access.draft_grant, request.user, graph_id))


@require_POST
async def on_the_chat_page(request: Request, graph_id: UUID) -> HttpResponse:
    return await _take(request, partial(access.published_grant, request.user, graph_id))


@login_not_required
@csrf_exempt  # no cookie counts here, and a frame in another site has none
@require_POST
async def by_a_visitor(request: HttpRequest, link: str) -> HttpResponse:
    return await _take(request, partial(access.attaching_grant, link, request.META.get("REMOTE_ADDR", "")))


@login_not_required
def download(request: HttpRequest, attachment_id: UUID) -> HttpResponseBase:
    """With `?picture`, the picture that Provod has made of it."""
    found = access.attachment(request.user if isinstance(request.user, User) else None, attachment_id)
    if "picture" not in request.GET:
        return as_download(found.name, pieces.each_of(found.pieces))
    if not found.picture_type:
        raise Http404
    return HttpResponse(bytes(found.picture), found.picture_type, headers={"Cache-Control": "private, max-age=3600"})


async def _take(request: HttpRequest, authorize: Callable[[], access.Grant]) -> HttpResponse:
    try:
        store = StoredFiles.at(await in_database(authorize))
        file, whole = await read_and_keep(store, *await in_thread(_sent, request))
    except Failure as failure:
        return JsonResponse({"refusal": str(failure)}, status=422)
    except (OperationalError, OSError) as error:
        if not (sentence := outage_of(error)):
            raise
        return JsonResponse({"refusal": str(sentence)}, status=503)
    remark = " · ".join(filter(None, (whole.read_as, _("Text was recognised") * whole.is_recognised, whole.caution)))
    about = {"remark": remark, "is_picture": bool(whole.picture), "has_caution": bool(whole.caution)}
    return JsonResponse({"file": file | about})


def _sent(request: HttpRequest) -> tuple[str, bytes]:
    name = str(request.FILES.get("file"))
    return name, uploaded(request, most_bytes_of(name))
