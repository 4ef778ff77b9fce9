"""What every call begins with: its token, and its body."""

from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict

from chat.api import protocol
from graphs import access
from graphs.engine.values import parse_json
from graphs.infra import rate_limits
from graphs.infra.database import in_database
from graphs.models import ApiToken


class ApiRequest(HttpRequest):
    """A request whose token has been accepted."""

    auth: ApiToken
    scope: dict[str, Any]


class TokenAuth(HttpBearer):
    async def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        if not rate_limits.admit_client(token):
            raise protocol.too_many_requests()
        return await in_database(access.api_token, token.strip())


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return parse_json(request.body)


class Body(BaseModel):
    """A misspelt field is refused, so that it is never passed over in silence."""

    model_config = ConfigDict(extra="forbid")
