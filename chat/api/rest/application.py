"""The API as an ASGI application of its own, with none of the pages' sessions, cookies or middleware."""

from typing import Any

from asgiref.sync import iscoroutinefunction, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from ninja import NinjaAPI

from chat.api.protocol import ApiError
from chat.api.rest import connections, errors, files, graphs, hooks, knowledge, runs, sites, triggers
from chat.api.rest.calls import StrictJson, TokenAuth
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.file_schema import file_schema

api = NinjaAPI(
    title="Provod",
    version="1",
    description="Running a published graph takes any token. All else takes one with the scope `manage`.",
    auth=TokenAuth(),
    parser=StrictJson(),
    docs_url=None,  # that page would load its scripts from another host
)
errors.handle_in(api)
for module in (graphs, runs, files, triggers, hooks, knowledge, sites, connections):
    api.add_router("", module.router)


@api.get("/graph.schema.json", auth=None, response=dict[str, Any], tags=["graphs"])
async def graph_file_schema(request: HttpRequest) -> HttpResponse:
    """The JSON Schema of the graph file, with the settings of every node type that this server has."""
    return JsonResponse(file_schema(CATALOGUE))


async def no_such_route(request: HttpRequest) -> HttpResponse:
    return errors.as_response(ApiError(404, "There is no such route. /api/openapi.json lists them.", "unknown_url"))


urlpatterns = [re_path("^api/$", no_such_route), path("api/", api.urls), re_path("", no_such_route)]


class Handler(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        """There is none, and `get_response_async` calls the view itself."""

    def create_request(self, scope: Any, body_file: Any) -> Any:
        try:
            request, refusal = super().create_request(scope, body_file)
            if request and request.encoding:
                b"a".decode(request.encoding, "replace")  # Django also takes codecs that are not for text
        except (ValueError, LookupError):
            return None, errors.as_response(ApiError(400, "Content-Type has an unknown charset.", "invalid_value"))
        return request, refusal

    async def get_response_async(self, request: Any) -> Any:
        request.urlconf = __name__
        call_view: Any = convert_exception_to_response(self._call_view)
        response = await call_view(request)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = errors.as_response(ApiError(405, f"This route takes only {allowed}.", "method_not_allowed"))
            response["Allow"] = allowed
        response["Cache-Control"] = "no-store"
        response["X-Content-Type-Options"] = "nosniff"
        return response

    async def _call_view(self, request: Any) -> Any:
        view, arguments, named = self.resolve_request(request)
        if not iscoroutinefunction(view):  # Ninja's own, for the schema
            view = sync_to_async(view)
        return await view(request, *arguments, **named)


application = Handler()
