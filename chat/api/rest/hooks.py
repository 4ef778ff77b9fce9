"""The address at which a webhook is called, and what its sender is told."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from ninja import Router, Schema, Status

from chat import access
from chat.api import protocol
from chat.api.rest.errors import or_refusal
from chat.api.rest.run_views import RunView, view_of
from chat.models import Attachment, Run, Trigger
from chat.triggers import webhooks
from chat.triggers.firing import note_refusal
from graphs.engine.fairness import in_thread
from graphs.engine.file_values import is_stored_file
from graphs.engine.phrases import Failure
from graphs.infra import pieces, rate_limits
from graphs.infra.database import in_database, in_transaction
from graphs.models.fields import storable
from graphs.pages.files import as_download

router = Router(tags=["triggers"])


class Accepted(Schema):
    id: UUID


@router.post("/hooks/{secret}", auth=None, response={202: Accepted} | or_refusal(RunView))
async def call_webhook(request: HttpRequest, secret: str, wait: bool = False) -> Status[Any] | HttpResponseBase:
    """Takes any JSON, form, text or file as the message. A repeated delivery gets the run that it began before."""
    if not rate_limits.admit_client(rate_limits.visitor(request.META.get("REMOTE_ADDR", ""))):
        raise protocol.too_many_requests()
    trigger = await in_database(access.webhook, secret)
    try:
        delivery = await in_thread(webhooks.read_delivery, trigger, request)
        if greeting := webhooks.handshake(delivery):
            return JsonResponse(greeting)
        firing = await webhooks.deliver(trigger, delivery)
    except Failure as failure:
        await in_transaction(note_refusal, trigger, failure)
        raise
    if not firing:
        return JsonResponse({"id": None, "skipped": True})
    if not (run_id := firing.run_id):
        raise protocol.ApiError(409, "That delivery has run before, and its run has been cleared out.", "repeated")
    if not (wait or trigger.reply == Trigger.Reply.ANSWER):
        return Status(202, {"id": run_id})
    view = await view_of(request, run_id, shows_errors=False, wait=True)
    if view.message != storable(delivery.message):  # ids can be guessed, and the answer is somebody else's
        raise protocol.ApiError(409, "That delivery's id has come before, with another body.", "repeated")
    if not wait:
        return Status(202, {"id": run_id}) if view.status in Run.UNFINISHED else await in_database(_answer_of, view)
    view.asks = [ask.model_copy(update={"question": "", "tool": None, "fields": []}) for ask in view.asks]
    return Status(200, view)


def _answer_of(view: RunView) -> HttpResponseBase:
    if view.status != "ok":
        error = protocol.with_reference(view.error or "The run was stopped.", Run(pk=view.id).reference)
        raise protocol.ApiError(502, error, "run_failed")
    if is_stored_file(view.value):
        own = Attachment.objects.filter(conversation=view.conversation).defer(*Attachment.CONTENTS)
        if file := own.filter(pk=view.value["id"]).first():
            return as_download(file.name, pieces.each_of(file.pieces))
    if view.value is None or isinstance(view.value, str):
        return HttpResponse(storable(view.answer), "text/plain; charset=utf-8")
    return JsonResponse(view.value, safe=False)
