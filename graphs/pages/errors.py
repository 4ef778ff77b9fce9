import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from graphs.engine.phrases import Failure
from graphs.infra.outages import outage_of


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "stale_form.html", status=403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, RequestDataTooBig):
        return defaults.bad_request(request, exception)
    megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 10**6
    return _told(request, _("That is more than the limit of %(limit)s MB for one request.") % {"limit": megabytes}, 413)


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and (sentence := outage_of(error)):
        return _told(request, str(sentence), 503)
    return defaults.server_error(request)


def _told(request: HttpRequest, sentence: str, status: int) -> HttpResponse:
    """With no query, and to a script as plain text."""
    if request.headers.get("Accept", "").startswith("text/html"):
        return HttpResponse(render_to_string("500.html", {"sentence": sentence}), status=status)
    return HttpResponse(sentence, "text/plain; charset=utf-8", status=status)


@contextmanager
def failure_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        messages.error(request, str(failure))
