from typing import Any

from asgiref.sync import iscoroutinefunction, sync_to_async
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import MiddlewareNotUsed
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from graphs.engine.fairness import Limiter
from graphs.infra import rate_limits
from graphs.infra.postgresql import POOL_SIZE, release_connection
from graphs.infra.rate_limits import visitor

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'"


class ReleaseConnection(MiddlewareMixin):
    """A request holds no pooled connection while its response is being sent. It stands first."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        release_connection()
        return response


class ShareConnections(MiddlewareMixin):
    """On PostgreSQL, keeps one client's pages from taking the whole pool. It calls the view, so it stands last."""

    _limiter = Limiter("pages", total=POOL_SIZE, per_client=POOL_SIZE // 3)

    def __init__(self, get_response: Any) -> None:
        if connection.vendor != "postgresql" or not iscoroutinefunction(get_response):
            raise MiddlewareNotUsed
        super().__init__(get_response)

    async def process_view(self, request: HttpRequest, view: Any, arguments: Any, named: Any) -> HttpResponse | None:
        await sync_to_async(release_connection)()  # the one that signing in took
        if iscoroutinefunction(view):
            return None
        async with self._limiter.client_share():
            return await sync_to_async(view)(request, *arguments, **named)


class FormsAreUtf8(MiddlewareMixin):
    """A request may name any charset, and UTF-7 can spell half a surrogate pair, which nothing can store."""

    def process_request(self, request: HttpRequest) -> None:
        if request.encoding:
            request.encoding = "utf-8"


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        embeddable = getattr(response, "xframe_options_exempt", False)
        response["Content-Security-Policy"] = POLICY if embeddable else f"{POLICY}; frame-ancestors 'none'"
        return response


class RequestRate(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if rate_limits.admit_client(request.user.pk or visitor(request.META.get("REMOTE_ADDR", ""))):
            return None
        text, headers = (
            _("That is too many requests. Wait a few seconds."),
            {"Retry-After": rate_limits.REQUEST_WINDOW_SECONDS},
        )
        return HttpResponse(text, "text/plain; charset=utf-8", status=429, headers=headers)


class SignInRequired(LoginRequiredMiddleware):
    """A script gets 401, where a redirect would hand it the sign-in page as if all had gone well."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        redirect = super().handle_no_permission(request, view_func)
        if "HX-Request" in request.headers or request.content_type == "application/json":
            redirect.status_code = 401
        return redirect


class NoStalePages(MiddlewareMixin):
    """Back shows a page as it is now, and a form for something that has gone leads back to the page it was on."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        came_from = request.headers.get("Referer", "")
        is_own_form = (
            request.method == "POST"
            and request.headers.get("Accept", "").startswith("text/html")
            and url_has_allowed_host_and_scheme(came_from, {request.get_host()})
        )
        if response.status_code == 404 and is_own_form and request.user.is_authenticated:
            messages.warning(request, _("That is no longer there, or you have lost access to it."))
            response = HttpResponseRedirect(reverse("home") if came_from == request.build_absolute_uri() else came_from)
        response.setdefault("Cache-Control", "no-store")
        return response
