"""A Slack app, in Socket Mode. Slack's SDK writes the calls, over our own client's connections."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from graphs.engine.phrases import Failure, _
from graphs.inputs.files import too_large
from graphs.messengers.interface import (
    Account,
    Arrival,
    BadToken,
    Content,
    Gone,
    Identity,
    Place,
    Refused,
    RemoteFile,
    SlowDown,
)
from graphs.messengers.pace import Pace
from graphs.messengers.slack_forms import SCOPES, arrival_in, message_of
from graphs.providers import outbound
from graphs.providers.addresses import Reach

CALL_SECONDS = 60
HEARTBEAT_SECONDS = 20
# Slack's limits: a message a second in a channel, and 50 edits a minute in all, of which growing answers take 40.
CHANNEL_SECONDS = 1
GROWTH_SECONDS = 1.5

_OF_THE_TOKEN = (
    "invalid_auth",
    "not_authed",
    "token_revoked",
    "token_expired",
    "account_inactive",
    "not_allowed_token_type",
)
_OF_THE_MESSAGE = ("message_not_found", "edit_window_closed", "cant_update_message")
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org")


class Client:
    most_chars = 3_000
    most_marks = 300
    command_sign = "!"  # Slack keeps a leading / to itself

    def __init__(self, account: Account) -> None:
        self._account, self._pace = account, Pace()
        self._url = outbound.parse_url(account.address)
        self._names: dict[str, str] = {}

    async def identify(self) -> Identity:
        async with self._web() as web:
            me = await web.auth_test()
        if not me.get("bot_id"):
            raise BadToken(_("That is not a bot's token. Copy the one that begins with xoxb-, under Install App."))
        granted = me.headers.get("x-oauth-scopes")
        if granted and (lacking := set(SCOPES) - set(granted.replace(" ", "").split(","))):
            sentence = _(
                "The Slack app lacks these scopes: %(names)s. Add them, and install it again.",
                names=", ".join(sorted(lacking)),
            )
            raise BadToken(sentence)
        return Identity(me["user_id"], f"@{me['user']} · {me['team']}", f"{me['url']}team/{me['user_id']}")

    async def verify(self) -> Identity:
        identity = await self.identify()
        await self._socket_address()
        return identity

    async def listen(self, identity: Identity, take: Callable[[list[Arrival]], Awaitable[None]]) -> None:
        """Not by the SDK's own client, which handles events side by side and so loses their order."""
        bot, url = identity.id, await self._socket_address()
        session, proxy = await outbound.route(url.with_scheme(url.scheme.replace("ws", "http")), self._reach_of(url))
        try:
            async with session.ws_connect(url, proxy=proxy, heartbeat=HEARTBEAT_SECONDS) as socket:
                async for frame in socket:
                    said = json.loads(frame.data) if frame.type is aiohttp.WSMsgType.TEXT and frame.data else {}
                    if said.get("type") == "disconnect" and said.get("reason") in ("warning", "refresh_requested"):
                        return  # as it asks every few hours
                    if said.get("type") == "disconnect":
                        raise Failure(_("Slack answered: %(text)s", text=str(said.get("reason"))[:200]))
                    if request := SocketModeRequest.from_dict(said):
                        await take(list(filter(None, [arrival_in(request.payload, bot)])))
                        await socket.send_json(SocketModeResponse(request.envelope_id).to_dict())
                    elif said.get("type") == "hello":
                        await take([])
        except outbound.NETWORK_ERRORS as error:
            raise outbound.as_failure(error, url) from None
        raise Failure(_("The connection to %(host)s was lost.", host=url.host))

    async def download(self, file: RemoteFile, limit: int) -> bytes:
        url = URL(file.handle)
        # The token goes with the request, and a file that is kept elsewhere has another service's address.
        if not (url.scheme == self._url.scheme and f".{url.host}".endswith(f".{self._url.host}")):
            raise Refused(_("Slack does not hold that file itself. Upload it."))
        if file.size > limit:
            raise Refused(too_large(limit).sentence)
        headers = {"Authorization": f"Bearer {self._account.token}"}
        async with outbound.request("GET", file.handle, self._reach_of(url), headers=headers) as reply:
            content = b"".join([chunk async for chunk in outbound.chunks(reply, limit)])
        if not reply.ok or (file.size and len(content) != file.size and reply.content_type == "text/html"):
            raise Failure(_("Slack did not give the file."))  # but its page for signing in
        return content

    async def name_of(self, arrival: Arrival) -> str:
        if arrival.sender not in self._names:
            with suppress(Failure):  # the id will do
                async with self._web() as web:
                    user = (await web.users_info(user=arrival.sender))["user"]
                self._names[arrival.sender] = user.get("real_name") or user.get("name", "")
        return self._names.get(arrival.sender, "")

    async def send(self, place: Place, content: Content, reply_to: str = "") -> str:
        await self._pace.wait(place.chat, CHANNEL_SECONDS)
        # Unfurling would have Slack fetch whatever address a model wrote.
        quiet: dict[str, Any] = {"unfurl_links": False, "unfurl_media": False, "mrkdwn": False}
        async with self._web() as web:
            sent = await web.chat_postMessage(
                channel=place.chat, thread_ts=place.thread or None, **message_of(content) | quiet
            )
        return str(sent["ts"])

    async def edit(self, place: Place, message: str, content: Content) -> None:
        async with self._web() as web:
            await web.chat_update(channel=place.chat, ts=message, **message_of(content))

    async def delete(self, place: Place, message: str) -> None:
        async with self._web() as web:
            await web.chat_delete(channel=place.chat, ts=message)

    async def send_file(self, place: Place, name: str, kind: str, content: bytes) -> None:
        async with self._web() as web:
            upload = await web.files_getUploadURLExternal(filename=name, length=len(content))
        reach = self._reach_of(URL(upload["upload_url"]))
        async with outbound.request("POST", upload["upload_url"], reach, body=content) as reply:
            if not reply.ok:
                kind_of_failure = Failure if reply.status >= 500 else Refused
                raise kind_of_failure(_("Slack answered: %(text)s", text=reply.status))
        await self._pace.wait(place.chat, CHANNEL_SECONDS)
        async with self._web() as web:
            files = [{"id": upload["file_id"], "title": name}]
            await web.files_completeUploadExternal(files=files, channel_id=place.chat, thread_ts=place.thread or None)

    def may_grow(self, place: Place) -> bool:
        return self._pace.take("growth", GROWTH_SECONDS)

    async def draft(self, place: Place, number: int, content: Content) -> bool:
        """Slack's own streams are only for threads, and cannot take text back."""
        return False

    async def show_typing(self, place: Place) -> None:
        """An app has no such sign."""

    async def answer_press(self, press: Arrival, text: str) -> None:
        if text:
            async with self._web() as web:
                at = {"channel": press.place.chat, "thread_ts": press.place.thread or None}
                await web.chat_postEphemeral(user=press.sender, text=text, **at)  # type: ignore[arg-type]

    async def _socket_address(self) -> URL:
        try:
            async with self._web() as web:
                return URL((await web.apps_connections_open(app_token=self._account.app_token))["url"])
        except (BadToken, Refused):
            sentence = _(
                "Slack does not take the app's token. Make one under Basic Information, App-Level Tokens, with the "
                "scope connections:write. It begins with xapp-."
            )
            raise BadToken(sentence) from None

    def _reach_of(self, url: URL) -> Reach:
        """The administrator may have vouched for one host, but not for those that it names."""
        return self._account.reach if url.host == self._url.host else Reach(self._account.reach.networks)

    @asynccontextmanager
    async def _web(self) -> AsyncIterator[AsyncWebClient]:
        session, proxy = await outbound.route(self._url, self._account.reach)
        web = AsyncWebClient(self._account.token, self._account.address, session=session, retry_handlers=[])
        web.proxy = proxy  # given none, it would take the environment's for every host
        try:
            async with asyncio.timeout(CALL_SECONDS):
                yield web
        except SlackApiError as fault:
            raise _as_failure(fault) from None
        except outbound.NETWORK_ERRORS as error:
            raise outbound.as_failure(error, self._url) from None
        except (SlackClientError, ValueError):
            raise Failure(_("That address does not answer as Slack does.")) from None


def _as_failure(fault: SlackApiError) -> Failure:
    data, status = getattr(fault.response, "data", None), getattr(fault.response, "status_code", 0)
    code = str(data.get("error", "")) if isinstance(data, dict) else ""
    if status == 429 or code == "ratelimited":
        seconds = fault.response.headers.get("Retry-After", "")
        return SlowDown(int(seconds) if seconds.isdecimal() else 5)
    if code in _OF_THE_TOKEN:
        return BadToken(_("Slack does not know this token. Copy the one that begins with xoxb-, under Install App."))
    if not code and status < 500:
        return Failure(_("That address does not answer as Slack does."))
    kind = Failure if status >= 500 or code in _PASSING else Gone if code in _OF_THE_MESSAGE else Refused
    return kind(_("Slack answered: %(text)s", text=code[:200] or status))
