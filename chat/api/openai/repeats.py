"""Keeps a client's automatic retries from repeating what a failed run has done to another system."""

import hashlib
from datetime import timedelta

from django.db.models import CharField
from django.utils import timezone

from chat.api.protocol import ApiError, with_reference
from chat.journal import stored_transcript
from chat.models import Run
from chat.runs.result import RunResult, result_of
from graphs.infra.prepared import Prepared
from graphs.infra.rate_limits import CLOCK_SKEW
from graphs.models import Publication

MINUTES = 3  # LangChain's six retries take two

_LATEST = Prepared(
    lambda digest: Run.objects.filter(request_digest=digest, failed_after_effect=True).order_by("-started_at")[:1],
    CharField,
)


def digest_of(user_id: int, person: str, published: Publication, idempotency_key: str, body: bytes) -> str:
    """With the version, so that a graph which was mended and published again runs at once."""
    request = f"{user_id} {person!a} {published.version_id} {idempotency_key!a} "
    return hashlib.sha256(request.encode() + body).hexdigest()


def refuse_a_repeat(digest: str, shows_errors: bool) -> None:
    if run := _LATEST.first(digest):
        transcript = stored_transcript.read(run.reply)
        until = run.started_at + timedelta(milliseconds=transcript.ms, minutes=MINUTES)
        if run.status in Run.UNFINISHED or run.started_at - CLOCK_SKEW < timezone.now() < until:
            raise failure(run, result_of(transcript, shows_errors), after_effect=True)


def failure(run: Run, result: RunResult, after_effect: bool) -> ApiError:
    message = result.error or "The run was stopped."
    if after_effect:
        message += f" It had acted on another system, so for {MINUTES} minutes the same request does not run again."
    return ApiError(502, with_reference(message, run.reference), "run_failed")
