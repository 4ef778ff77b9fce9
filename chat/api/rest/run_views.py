"""A run, as a program sees it."""

from typing import Any, Literal
from urllib.parse import urljoin
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Schema
from pydantic import Field

from chat import runs
from chat.activity.listing import costs_of
from chat.api.exchange import site_of
from chat.journal import stored_transcript
from chat.journal.transcript import Item
from chat.models import Run
from chat.runs.questions import open_questions, transcript_so_far
from chat.runs.result import result_of
from graphs.costs.totals import Total
from graphs.infra.database import in_database


class Ask(Schema):
    id: str
    question: str = Field(description="For a call of a tool, its arguments")
    kind: Literal["approval", "ask", "sign_in"]
    tool: str | None
    fields: list[dict[str, Any]] = Field(description="What an `ask` wants filled in")
    url: str | None = Field(description="For a `sign_in`: where the token's user signs in, which answers it")


class Usage(Schema):
    input_tokens: int
    cached_tokens: int = Field(description="Of the input")
    output_tokens: int
    reasoning_tokens: int = Field(description="Of the output")
    cost: float | None = Field(description="In dollars. Null where that of any call is not known")


class Feedback(Schema):
    good: bool
    comment: str


class MadeFile(Schema):
    id: UUID
    name: str
    type: str
    size: int
    url: str = Field(description="Fetch it with the same token")


class RunView(Schema):
    id: UUID
    conversation: UUID
    user: str | None = Field(description="Who it is for")
    status: Literal["running", "waiting", "ok", "failed", "stopped"]
    message: str
    answer: str
    value: Any = Field(description="If the answer is a single delivery, that delivery's")
    error: str | None
    remarks: list[str] = Field(description="What the chat says under the answer, such as that a reply was cut")
    files: list[MadeFile] = Field(description="Those that have reached an Exit, and those that tools have made")
    asks: list[Ask]
    usage: Usage
    feedback: Feedback | None


async def view_of(request: Any, run_id: UUID, shows_errors: bool, wait: bool = False) -> RunView:
    if wait:
        await runs.settled(run_id)
    return await in_database(_load, run_id, shows_errors, site_of(request.scope))


def _load(run_id: UUID, shows_errors: bool, site: str) -> RunView:
    run = get_object_or_404(Run.objects.select_related("conversation"), pk=run_id)
    is_over = run.status not in Run.UNFINISHED
    transcript = stored_transcript.read(run.reply) if is_over else transcript_so_far(run)
    result = result_of(transcript, shows_errors)
    return RunView.model_construct(
        id=run.pk,
        conversation=run.conversation_id,
        user=run.conversation.person or None,
        status=run.status,
        message=run.question,
        answer=result.answer,
        value=result.value,
        error=result.error,
        remarks=result.remarks,
        files=[MadeFile(**file) for file in result.files_for_a_program(site)],
        asks=[_ask(item, site) for item in open_questions(run, transcript)],
        usage=usage_of(costs_of([run])[run.pk]),
        feedback=None if run.good is None else Feedback(good=run.good, comment=run.own_comment),
    )


def usage_of(total: Total) -> Usage:
    return Usage(
        input_tokens=total.input_tokens,
        cached_tokens=total.cached_tokens,
        output_tokens=total.output_tokens,
        reasoning_tokens=total.reasoning_tokens,
        cost=total.dollars,
    )


def _ask(item: Item, site: str) -> Ask:
    fields = item.form["fields"] if item.form and item.form["kind"] == "ask" else []
    shown = [{key: field[key] for key in ("name", "label", "type", "options", "required")} for field in fields]
    url = urljoin(site, item.sign_in_link) if item.sign_in_link else None
    kind: Literal["approval", "ask", "sign_in"] = "sign_in" if url else "ask" if fields else "approval"
    return Ask.model_construct(
        id=item.id, question=item.arguments, kind=kind, tool=item.title or None, fields=shown, url=url
    )
