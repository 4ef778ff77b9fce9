"""The inbox: every question and every person that waits for the user, and what has gone wrong with a trigger."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Expression, IntegerField, Q, QuerySet, Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chat import access
from chat.activity.listing import person_of
from chat.inbox.alerts import sentence_of
from chat.journal.transcript import Item
from chat.models import Alert, Run
from chat.origins import TEAM_PAGE, origin_of
from chat.pages.posted_fields import posted_values
from chat.rendering.turns import item_context
from chat.runs import questions
from chat.runs.steering import stop_run
from graphs.access import Request
from graphs.engine.phrases import Failure
from graphs.infra.prepared import Prepared

RUNS_PER_PAGE = 20
LISTED = 100  # of alerts, and of paused conversations

# Every page counts them, and building this query takes longer than the rest of many pages.
_COUNTED = Prepared(lambda user: _one_row_for_each(user), IntegerField)


def top_bar(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Its query runs only on pages that show the count."""
    return {"inbox_count": lambda: _COUNTED.count(request.user.pk) if isinstance(request.user, User) else 0}


def count(request: Request) -> HttpResponse:
    return HttpResponse(str(_COUNTED.count(request.user.pk)), "text/plain")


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


@require_POST
def dismiss(request: Request, alert_id: int) -> HttpResponse:
    access.alerts_for(request.user).filter(pk=alert_id).update(is_dismissed=True)
    return redirect("inbox")


def _one_row_for_each(user: Expression) -> QuerySet[Any, Any]:
    """Of all that needs the user."""
    paused = access.takeovers_open_to(user).filter(Q(user=None) | Q(user=user), awaits_reply=True)
    first, *others = (rows.order_by().values(one=Value(1)) for rows in (_waiting_for(user), _unread_by(user), paused))
    return first.union(*others, all=True)


def _unread_by(user: User | Expression) -> QuerySet[Alert]:
    return access.alerts_for(user).filter(is_dismissed=False)


def _paused_for(user: User) -> list[dict[str, Any]]:
    rows = access.takeovers_open_to(user).select_related("user", "conversation__graph").order_by("-awaits_reply", "at")
    entries = []
    for takeover in rows[:LISTED]:
        asked = takeover.conversation.runs.filter(kind__in=(Run.Kind.GRAPH, Run.Kind.HELD)).defer("reply").last()
        assert asked
        entries.append(
            {"takeover": takeover, "run": asked, "origin": origin_of(asked.conversation), "person": person_of(asked)}
        )
    return entries


def _waiting_for(user: User | Expression) -> QuerySet[Run]:
    return access.runs_open_to(user).filter(status=Run.WAITING).order_by("started_at")


def _page(request: Request, refused: dict[str, Any] | None = None) -> HttpResponse:
    """An answer that was refused is shown again, alone and as it was typed."""
    waiting = [refused["run"]] if refused else _waiting_for(request.user)
    with suppress(ValueError):  # a link to one run shows that alone, for as long as it waits
        waiting = list(_waiting_for(request.user).filter(pk=UUID(request.GET.get("run", "")))) or waiting
    page = Paginator(waiting, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {"page": page, "entries": [_entry(run, refused) for run in page], "refused": refused}
    if not refused and page.number == 1:
        unread = _unread_by(request.user).select_related("graph", "trigger").order_by("-pk")[:LISTED]
        context |= {"alerts": [(each, sentence_of(each)) for each in unread], "paused": _paused_for(request.user)}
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
