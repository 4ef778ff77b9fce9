"""The inbox: every question that waits for the user, whatever started its run."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Expression, IntegerField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chat import access
from chat.journal.transcript import Item
from chat.models import Run
from chat.origins import TEAM_PAGE, origin_of
from chat.pages.posted_fields import posted_values
from chat.rendering.turns import item_context
from chat.runs import questions
from chat.runs.steering import stop_run
from graphs.access import Request
from graphs.engine.phrases import Failure
from graphs.infra.prepared import Prepared

RUNS_PER_PAGE = 20

# Every page counts them, and building this query takes longer than the rest of many pages.
_WAITING = Prepared(lambda user: _waiting_for(user).order_by().values("pk"), IntegerField)


def top_bar(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Its query runs only on pages that show the count."""
    return {"inbox_count": lambda: _WAITING.count(request.user.pk) if isinstance(request.user, User) else 0}


def count(request: Request) -> HttpResponse:
    return HttpResponse(str(_WAITING.count(request.user.pk)), "text/plain")


def inbox(request: Request) -> HttpResponse:
    return _page(request)


@require_POST
def answer(request: Request, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(access.runs_open_to(request.user), pk=run_id)
    typed: dict[str, str] = {}
    try:
        question = questions.open_question(run, request.POST.get("question", ""))
        typed = _typed_into(question, request)
        questions.check_answer(question, approved := "reject" not in request.POST, typed)
        questions.answer_question(run, question.id, approved, typed, request.user)
    except questions.NotOpen as failure:
        messages.warning(request, str(failure))
    except Failure as failure:
        return _page(request, refused={"run": run, "ask": question.id, "typed": typed, "fault": failure})
    else:
        messages.success(request, _("“%(name)s” has your answer.") % {"name": run.conversation.graph_name})
    return redirect("inbox")


@require_POST
def stop(request: Request, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(access.runs_open_to(request.user), pk=run_id)
    if run.status not in Run.UNFINISHED:
        messages.warning(request, _("That run had ended already."))
    stop_run(run.pk)
    return redirect("inbox")


def _waiting_for(user: User | Expression) -> QuerySet[Run]:
    return access.runs_open_to(user).filter(status=Run.WAITING).order_by("started_at")


def _page(request: Request, refused: dict[str, Any] | None = None) -> HttpResponse:
    """An answer that was refused is shown again, alone and as it was typed."""
    waiting = [refused["run"]] if refused else _waiting_for(request.user)
    with suppress(ValueError):  # a link to one run shows that alone, for as long as it waits
        waiting = list(_waiting_for(request.user).filter(pk=UUID(request.GET.get("run", "")))) or waiting
    page = Paginator(waiting, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "entries": [_entry(run, refused) for run in page], "refused": refused}
    return render(request, "inbox/inbox.html", context, status=422 if refused else 200)


def _entry(run: Run, refused: dict[str, Any] | None) -> dict[str, Any]:
    asked = questions.open_questions(run, questions.transcript_so_far(run))
    for item in asked:
        if refused and item.id == refused["ask"] and item.form:
            fields = [field | {"value": refused["typed"].get(field["name"], "")} for field in item.form["fields"]]
            item.form = {"kind": item.form["kind"], "fields": fields, "fault": str(refused["fault"])}
    origin = origin_of(run.conversation)
    return {"run": run, "origin": origin, "on_chat_page": origin is TEAM_PAGE, "asked": list(map(item_context, asked))}


def _typed_into(question: Item, request: Request) -> dict[str, str]:
    if not question.form:
        return {}
    fields = question.form["fields"]
    typed = posted_values(request, fields)
    if question.form["kind"] == "approval":  # a text that was not edited goes on as it came, line ends and all
        shown = {field["name"]: field.get("value", "").replace("\r\n", "\n") for field in fields}
        return {name: text for name, text in typed.items() if text != shown[name]}
    return typed
