"""Starting a published graph, and listing, reading, answering, rating and stopping its runs."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any
from uuid import UUID, uuid4, uuid5

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from ninja import Header, Query, Router
from pydantic import Field, StrictBool

from chat import access, origins, people, runs
from chat.api.exchange import site_of
from chat.api.given_files import GivenFile, stored
from chat.api.protocol import ApiError
from chat.api.rest import events, run_list
from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import managed_graph
from chat.api.rest.run_views import RunView, view_of
from chat.attachments.store import StoredFiles
from chat.journal.transcript import Item
from chat.models import PERSON_CHARS, Run
from chat.runs import questions
from chat.traces.visibility import Visibility
from graphs.access import is_still_valid
from graphs.engine.limits import COMMENT_CHARS
from graphs.engine.phrases import Failure
from graphs.engine.values import as_text
from graphs.infra.database import in_database, in_transaction
from graphs.inputs.files import FILES_PER_MESSAGE, is_file
from graphs.models import ApiToken
from graphs.models.fields import storable

router = Router(tags=["runs"])

IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key")]
LastEventId = Annotated[str | None, Header(alias="Last-Event-ID")]
WAIT = "Answer only once the run has ended, or waits for a person"
STREAMS = {"responses": {200: {"description": "An event a message", "content": {"text/event-stream": {}}}}}


class SentFile(Body):
    name: str
    data: str = Field(description="Base64, a data URL, or an http address")
    variable: str | None = Field(None, description="The variable that it fills. With none, it is an attachment")


class Start(Body):
    message: str = ""
    variables: dict[str, Any] | None = None
    files: list[SentFile] = Field([], max_length=FILES_PER_MESSAGE)
    user: str | None = Field(
        None,
        max_length=PERSON_CHARS,
        description="Who the run is for: a key of yours, such as a customer's id, or “@me” for the token's account",
    )
    conversation: UUID | None = Field(None, description="That of an earlier run, to go on with it")
    thread: str | None = Field(
        None,
        max_length=PERSON_CHARS,
        description="In place of `conversation`, a key of yours. The same `user` and `thread` go on with one, in order",
    )
    wait: StrictBool = Field(False, description=WAIT)


class Answer(Body):
    ask: str
    approved: StrictBool = True
    text: str | None = Field(None, description="The answer to a question of one field, or a comment on an approval")
    fields: dict[str, Any] = Field({}, description="The answers to a question, by the names of its fields")
    edited: str | None = Field(None, description="What an approval passes on, in place of its input")
    wait: StrictBool = Field(False, description=WAIT)


class Rating(Body):
    good: StrictBool | None = Field(description="Null takes a rating back")
    comment: str = Field("", max_length=COMMENT_CHARS)


@router.get("/graphs/{graph_id}/runs", response=or_refusal(run_list.Runs))
async def list_runs(request: ApiRequest, graph_id: UUID, filters: Query[run_list.Filters]) -> run_list.Runs:
    """Those that the Activity page shows, newest first."""
    graph = await in_database(managed_graph, request, graph_id)
    return await in_database(run_list.page_of, graph, filters)


@router.post("/graphs/{graph_id}/runs", response=or_refusal(RunView))
async def start_run(request: ApiRequest, graph_id: UUID, start: Start, key: IdempotencyKey = None) -> RunView:
    user = request.auth.user
    run_id = uuid5(graph_id, f"{user.pk} {key!a}") if key else uuid4()
    person, thread = _outside_key("user", start.user), _outside_key("thread", start.thread)
    if thread and start.conversation:
        raise invalid("thread", "Send it or “conversation”, and not both.")
    begun = uuid5(graph_id, ascii(("thread", user.pk, person, thread))) if thread else uuid5(run_id, "conversation")
    message = runs.Submission(
        run_id,
        start.conversation or begun,
        start.message,
        start.variables,
        person=person,
        thread=thread,
        continues=bool(start.conversation),
    )
    if start.files:
        grant = await in_database(access.published_grant, user, graph_id, origins.PROGRAM)
        message = await _with_files(message, StoredFiles.at(grant), start.files, is_sent_again=bool(key))

    def admit() -> tuple[access.Grant, runs.Submission]:
        grant = access.published_grant(user, graph_id, origins.PROGRAM)
        if key:
            _check_it_is_the_same(message, StoredFiles.at(grant))
        return grant, message

    try:
        await runs.submit(admit)
    except IntegrityError:  # its twin with the same key, or its thread's first message, has just been stored
        await runs.submit(admit)
    except runs.ConversationGone:
        sentence = "There is no such “conversation”" + (" for this “user”." if person else ".")
        raise ApiError(404, sentence, "not_found", "conversation") from None
    return await view_of(request, run_id, await in_database(access.may_read_errors, user, graph_id), start.wait)


@router.get("/runs/{run_id}", response=or_refusal(RunView))
async def read_run(request: ApiRequest, run_id: UUID, wait: bool = False) -> RunView:
    _run, shows_errors = await in_database(_load, request.auth, run_id)
    view = await view_of(request, run_id, shows_errors, wait)
    if wait and not await in_database(_may_still_read, request.auth, run_id, shows_errors):
        raise Http404
    return view


@router.get("/runs/{run_id}/events", response=or_refusal(None, 204), openapi_extra=STREAMS)
async def follow_run(request: ApiRequest, run_id: UUID, last: LastEventId = None) -> HttpResponseBase:
    """Server-sent events, until the run has ended or waits for a person. 204 says that no more will come."""
    run, shows_errors = await in_database(_load, request.auth, run_id)
    if last and not events.is_an_id(last):
        raise invalid("Last-Event-ID", "It is not the id of an event.")
    if last and last.endswith(events.FINAL) and run.status not in Run.UNFINISHED:
        return HttpResponse(status=204)
    shows_workings = request.auth.scope == ApiToken.Scope.MANAGE
    visible = await in_database(Visibility.of, run, request.auth.user) if shows_errors else None
    may_go_on = partial(_may_still_read, request.auth, run_id, shows_errors)
    shown = events.stream(run_id, last or "", visible, shows_workings, site_of(request.scope))
    stream = events.while_allowed(shown, may_go_on)
    return StreamingHttpResponse(stream, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@router.post("/runs/{run_id}/answers", response=or_refusal(RunView))
async def answer_run(request: ApiRequest, run_id: UUID, given: Answer) -> RunView:
    def store() -> bool:
        run, shows_errors = _load(request.auth, run_id)
        question = questions.open_question(run, given.ask)
        questions.check_answer(question, given.approved, typed := _typed(question, given))
        questions.answer_question(run, question.id, given.approved, typed, request.auth.user)
        return shows_errors

    return await view_of(request, run_id, await in_database(store), given.wait)


@router.post("/runs/{run_id}/stop", response=or_refusal(RunView))
async def stop_run(request: ApiRequest, run_id: UUID) -> RunView:
    _run, shows_errors = await in_database(_load, request.auth, run_id)
    await in_transaction(runs.stop_run, run_id)
    return await view_of(request, run_id, shows_errors, wait=True)


@router.post("/runs/{run_id}/feedback", response=or_refusal(RunView))
async def rate_run(request: ApiRequest, run_id: UUID, rating: Rating) -> RunView:
    def store() -> bool:
        run = access.run_to_rate(request.auth, run_id)
        runs.rate(run, rating.good, rating.comment)
        return access.may_read_errors(request.auth.user, run.conversation.graph_id)

    return await view_of(request, run_id, await in_database(store))


def _outside_key(field: str, given: str | None) -> str:
    try:
        return people.outside_key(given or "")
    except Failure as failure:
        raise invalid(field, str(failure)) from None


async def _with_files(
    message: runs.Submission, store: StoredFiles, files: list[SentFile], is_sent_again: bool
) -> runs.Submission:
    kept = [(file.variable, await stored(store, GivenFile(file.name, file.data), is_sent_again)) for file in files]
    variables = (message.variables or {}) | {variable: file for variable, file in kept if variable}
    return replace(message, variables=variables, files=[file for variable, file in kept if not variable])


def _load(token: ApiToken, run_id: UUID) -> tuple[Run, bool]:
    """With whether its errors may be shown."""
    run = access.run_for_token(token, run_id)
    return run, access.may_read_errors(token.user, run.conversation.graph_id)


def _may_still_read(token: ApiToken, run_id: UUID, with_errors: bool) -> bool:
    try:
        return is_still_valid(token) and _load(token, run_id)[1] >= with_errors
    except (Http404, PermissionDenied):
        return False


def _check_it_is_the_same(message: runs.Submission, store: StoredFiles) -> None:
    if not (known := Run.objects.filter(pk=message.id).select_related("conversation").defer("reply").first()):
        return
    sent_before = _idempotency_fingerprint(store, known.conversation_id, known.question, known.variables, known.files)
    sent_now = _idempotency_fingerprint(
        store, message.conversation, storable(message.text), message.variables or {}, message.files
    )
    if sent_before != sent_now or (not message.continues and known.conversation.person != message.person):
        raise invalid("Idempotency-Key", "It has been used for another request.")


def _idempotency_fingerprint(
    store: StoredFiles, conversation: UUID, text: str, variables: dict[str, Any], files: list[Any]
) -> object:
    """With a file's bytes in place of its id, which changes when it is copied."""

    def plain(value: Any) -> Any:
        return (value["name"], store.digest_of(value)) if is_file(value) else value

    return conversation, text, {name: plain(value) for name, value in variables.items()}, list(map(plain, files))


def _typed(question: Item, given: Answer) -> dict[str, str]:
    """As the question's fields would hold it."""
    names = [field["name"] for field in question.form["fields"]] if question.form else []
    is_an_approval = not question.form or question.form["kind"] == "approval"
    if unknown := next((name for name in given.fields if is_an_approval or name not in names), None):
        raise invalid(f"fields.{unknown}", "The question has no such field.")
    typed = {name: as_text(value) for name, value in given.fields.items()}
    if given.edited is not None:
        if not (is_an_approval and "text" in names):
            raise invalid("edited", "This question shows no text that could be edited.")
        typed["text"] = given.edited
    if given.text and names:
        if not is_an_approval and len(names) > 1:
            raise invalid("text", f"This question has several fields. Send them in “fields”: {', '.join(names)}.")
        typed[names[0]] = given.text
    return typed
