"""Gives a table of an answer as a file."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from chat import access
from chat.journal import stored_transcript
from graphs.engine.phrases import Failure
from graphs.engine.values import Value, parse_json
from graphs.infra.database import in_database
from graphs.outputs.tasks import style_of_the_language, write
from graphs.pages.files import as_download


@login_not_required
async def download(request: HttpRequest, run_id: UUID) -> HttpResponseBase:
    if (form := request.GET.get("form", "")) not in ("xlsx", "csv"):
        raise Http404
    rows = await in_database(_rows_of, request, run_id)
    try:
        content = await write(form, rows, style_of_the_language(), {})
    except Failure as failure:
        return HttpResponse(str(failure), "text/plain; charset=utf-8", status=422)
    return as_download(f"table.{form}", iter([content]))


def _rows_of(request: HttpRequest, run_id: UUID) -> Value:
    user = request.user if isinstance(request.user, User) else None
    run = access.run_with_its_answer(user, run_id, request.GET.get("conversation", ""))
    item = stored_transcript.read(run.reply).items.get(request.GET.get("part", ""))
    if not (item and item.is_json):
        raise Http404
    return parse_json(item.text)
