"""Sends an OAuth client's requests. A server may have chosen their addresses, so each passes the address rule."""

import httpx2

from graphs.credentials.oauth import OAuthSettings
from graphs.providers import outbound
from graphs.providers.httpx_transport import forward

IDLE_SECONDS = 20
DOCUMENT_BYTES = 1_000_000


class Transport(httpx2.AsyncBaseTransport):
    def __init__(self, settings: OAuthSettings) -> None:
        self._settings = settings

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        """Raises Failure. It follows no redirect, which would carry a secret in the body to another address."""
        settings, url = self._settings, outbound.parse_url(str(request.url))
        typed = [outbound.parse_url(each).origin() for each in (settings.address, settings.token_url) if each]
        reach = settings.reach if url.origin() in typed else settings.common_reach
        response = await forward(
            request, reach, idle_seconds=IDLE_SECONDS, follows_redirects=False, limit=DOCUMENT_BYTES
        )
        try:
            content = await response.aread()
        except outbound.NETWORK_ERRORS as error:
            raise outbound.as_failure(error, url) from None
        finally:
            await response.aclose()
        return httpx2.Response(response.status_code, headers=response.headers, content=content)
