"""Sends the MCP SDK's requests, each with the service's credential as it is at that moment."""

import httpx2
from mcp.client.oauth import Challenge, OAuthError

from graphs.credentials.service import Credential, HttpService, Rejection, Unauthorized
from graphs.engine import limits
from graphs.engine.phrases import Failure
from graphs.providers import outbound
from graphs.providers.addresses import Reach
from graphs.providers.httpx_transport import forward

SESSION_BYTES = 200_000_000  # over SSE, every result comes in one response


class NoCredential(OAuthError):
    """For this kind of error the SDK fails one request, and not the others that are under way in its session."""

    def __init__(self, failure: Failure) -> None:
        super().__init__()
        self.failure = failure


class Transport(httpx2.AsyncBaseTransport):
    """It notes what the SDK's own errors would not tell."""

    def __init__(self, reach: Reach, service: HttpService | None) -> None:
        self._reach = reach
        self._service = service
        self.failure: Failure | None = None
        self.last_status = 0
        self.has_expired = False  # the server no longer knows the session

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        is_needed = request.method == "POST" or not self.last_status  # a later GET is optional, as DELETE is
        credential = await self._credential(request)
        response = await self._send(request, credential)
        if is_needed and credential.token and (challenge := _challenge_in(response)) is not None:
            await response.aclose()
            response = await self._send(
                request, await self._credential(request, Rejection(credential.token, challenge))
            )
        status = response.status_code
        if is_needed:
            self.last_status = status
            self.failure = Unauthorized(status, _challenge_in(response) or {}) if status in (401, 403) else None
        self.has_expired |= request.method == "POST" and status == 404 and "mcp-session-id" in request.headers
        return response

    async def _credential(self, request: httpx2.Request, rejection: Rejection | None = None) -> Credential:
        service = self._service
        if not service or outbound.parse_url(str(request.url)).origin() != service.under("").origin():
            return Credential({})
        try:
            return await service.credential(rejection)
        except Failure as failure:
            raise NoCredential(failure) from None

    async def _send(self, request: httpx2.Request, credential: Credential) -> httpx2.Response:
        try:
            return await forward(
                request,
                self._reach,
                address=credential.added_to(str(request.url)),
                more_headers=credential.headers,
                secret_pair=credential.query,
                idle_seconds=limits.RUN_SECONDS,  # each call has its own limit, and a stream idles between them
                limit=SESSION_BYTES if request.method == "GET" else outbound.RESPONSE_BYTES,
            )
        except Failure as failure:
            self.failure = failure
            raise httpx2.ConnectError(str(failure)) from None


def _challenge_in(response: httpx2.Response) -> dict[str, str] | None:
    """None unless another token could help."""
    challenge = Challenge.from_response(response, "")
    return challenge.params if challenge else None
