"""A Telegram bot, by long polling. python-telegram-bot writes the calls, and our own client carries them."""

import json
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, cast

from telegram import Bot, InputFile, LinkPreviewOptions, ReplyParameters, error
from telegram.constants import FileSizeLimit, MessageLimit
from telegram.request import BaseRequest, RequestData
from urllib3 import encode_multipart_formdata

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
from graphs.messengers.telegram_forms import arrival_in, keyboard_of, text_and_entities
from graphs.providers import outbound
from graphs.providers.addresses import Reach

os.environ["PTB_TIMEDELTA"] = "1"  # without it, the library gives a number and a warning

POLL_SECONDS = 25
SILENCE_SECONDS = 40
# Telegram's limits: a message a second in a chat, 20 a minute in a group, and 30 a second in all.
CHAT_SECONDS = 1
GROUP_SECONDS = 3
BOT_SECONDS = 1 / 30

# A preview would have Telegram fetch whatever address a model wrote.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class _Request(BaseRequest):
    read_timeout = SILENCE_SECONDS

    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *unused: Any, **timeouts: Any
    ) -> tuple[int, bytes]:
        data = request_data or RequestData()
        if data.contains_files:
            body, kind = encode_multipart_formdata({**data.json_parameters, **data.multipart_data})  # type: ignore[dict-item]
        else:
            body, kind = json.dumps(data.parameters).encode(), "application/json"
        headers = {"Content-Type": kind}
        async with outbound.request(
            method, url, self._reach, headers=headers, body=body, idle_seconds=SILENCE_SECONDS, follows_redirects=False
        ) as reply:
            if reply.status == 413:
                raise Refused(_("The file is too large for Telegram."))
            content = await outbound.read(reply)
        try:
            json.loads(content)
        except ValueError:  # the library would log the page, which may repeat the address with the token in it
            if reply.status >= 500:
                raise Failure(_("Telegram answered: %(text)s", text=reply.status)) from None
            raise Failure(_("That address does not answer as Telegram does.")) from None
        return reply.status, content


class Client:
    most_chars: int = MessageLimit.MAX_TEXT_LENGTH - 100  # which leaves room for the signs that stop mentions
    most_marks: int = MessageLimit.MESSAGE_ENTITIES - 20  # and for those that Telegram finds itself
    command_sign = "/"

    def __init__(self, account: Account) -> None:
        self._account, self._pace, request = account, Pace(), _Request(account.reach)
        addresses = f"{account.address}/bot", f"{account.address}/file/bot"
        self._bot = Bot(account.token, *addresses, request=request, get_updates_request=request)
        self._shows_drafts = True

    async def identify(self) -> Identity:
        with self._as_failures():
            me = await self._bot.get_me()
        return Identity(
            str(me.id), f"@{me.username}", f"https://t.me/{me.username}", bool(me.can_read_all_group_messages)
        )

    async def verify(self) -> Identity:
        identity = await self.identify()
        with self._as_failures():
            if (await self._bot.get_webhook_info()).url:
                raise Failure(_("Another service takes this bot's messages, by a webhook. Disconnect it there first."))
        return identity

    async def listen(self, identity: Identity, take: Callable[[list[Arrival]], Awaitable[None]]) -> None:
        """Asking for later updates confirms the earlier ones."""
        offset, seconds = None, 0
        while True:
            with self._as_failures():
                updates = await self._bot.get_updates(
                    offset, timeout=seconds, allowed_updates=["message", "callback_query"]
                )
            await take([arrival for update in updates if (arrival := arrival_in(update, identity))])
            # After a week of silence the numbers start afresh, perhaps lower, so an old offset is not kept.
            offset, seconds = updates[-1].update_id + 1 if updates else None, POLL_SECONDS

    async def download(self, file: RemoteFile, limit: int) -> bytes:
        if file.size > (limit := min(limit, FileSizeLimit.FILESIZE_DOWNLOAD)):
            raise Refused(too_large(limit).sentence)
        with self._as_failures():
            address = (await self._bot.get_file(file.handle)).file_path or ""
        async with outbound.request("GET", address, self._account.reach) as reply:
            if not reply.ok:
                raise Failure(_("The server answered %(status)s: %(text)s", status=reply.status, text=reply.reason))
            return b"".join([chunk async for chunk in outbound.chunks(reply, limit)])

    async def name_of(self, arrival: Arrival) -> str:
        return arrival.name

    async def send(self, place: Place, content: Content, reply_to: str = "") -> str:
        text, entities = text_and_entities(content)
        quoted = (
            ReplyParameters(int(reply_to), allow_sending_without_reply=True) if reply_to and place.is_group else None
        )
        await self._in_turn(place)
        with self._as_failures():
            sent = await self._bot.send_message(
                text=text,
                entities=entities,
                reply_markup=keyboard_of(content),
                reply_parameters=quoted,
                link_preview_options=_NO_PREVIEW,
                **_at(place),
            )
        return str(sent.id)

    async def edit(self, place: Place, message: str, content: Content) -> None:
        text, entities = text_and_entities(content)
        await self._in_turn(place)
        with self._as_failures():
            try:
                await self._bot.edit_message_text(
                    text,
                    int(place.chat),
                    int(message),
                    entities=entities,
                    reply_markup=keyboard_of(content),
                    link_preview_options=_NO_PREVIEW,
                )
            except error.BadRequest as refusal:
                if "to edit not found" in refusal.message or "can't be edited" in refusal.message:
                    raise Gone(refusal.message) from None
                if "not modified" not in refusal.message:
                    raise

    async def delete(self, place: Place, message: str) -> None:
        with self._as_failures():
            await self._bot.delete_message(int(place.chat), int(message))

    async def send_file(self, place: Place, name: str, kind: str, content: bytes) -> None:
        if len(content) > FileSizeLimit.FILESIZE_UPLOAD:
            raise Refused(_("The file is too large for Telegram."))
        await self._in_turn(place)
        with self._as_failures():
            if kind in ("image/png", "image/jpeg") and len(content) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
                with suppress(error.BadRequest):  # one that is very long or wide goes as a document
                    await self._bot.send_photo(photo=InputFile(content, name), **_at(place))
                    return
            await self._bot.send_document(document=InputFile(content, name), **_at(place))

    def may_grow(self, place: Place) -> bool:
        """Half of what the whole bot may send is kept for finished answers."""
        seconds = GROUP_SECONDS if place.is_group else CHAT_SECONDS
        return self._pace.take(("growth", place.chat), seconds) and self._pace.take("growth", BOT_SECONDS * 2)

    async def draft(self, place: Place, number: int, content: Content) -> bool:
        if place.is_group or not self._shows_drafts:
            return False
        text, entities = text_and_entities(content)
        await self._pace.wait("bot", BOT_SECONDS)
        with self._as_failures():
            try:
                await self._bot.send_message_draft(draft_id=number, text=text, entities=entities, **_at(place))
            except error.InvalidToken:  # which is also what an older Bot API server says of a method that it lacks
                self._shows_drafts = False
            except error.BadRequest:
                return False
        return self._shows_drafts

    async def show_typing(self, place: Place) -> None:
        await self._pace.wait("bot", BOT_SECONDS)
        with self._as_failures():
            await self._bot.send_chat_action(action="typing", **_at(place))

    async def answer_press(self, press: Arrival, text: str) -> None:
        with self._as_failures():
            await self._bot.answer_callback_query(press.handle, text[:200] or None, show_alert=bool(text))

    async def _in_turn(self, place: Place) -> None:
        await self._pace.wait(place.chat, GROUP_SECONDS if place.is_group else CHAT_SECONDS)
        await self._pace.wait("bot", BOT_SECONDS)

    @contextmanager
    def _as_failures(self) -> Iterator[None]:
        try:
            yield
        except error.TelegramError as fault:
            raise self._as_failure(fault) from None
        except (KeyError, TypeError, AttributeError):  # as the library reads a reply
            raise Failure(_("That address does not answer as Telegram does.")) from None

    def _as_failure(self, fault: error.TelegramError) -> Failure:
        said = _("Telegram answered: %(text)s", text=fault.message.replace(self._account.token, "…")[:200])
        match fault:
            case error.TelegramError(__cause__=Failure() as own):
                return own
            case error.RetryAfter():
                return SlowDown(cast(timedelta, fault.retry_after).total_seconds())
            case error.InvalidToken():
                return BadToken(_("Telegram does not know this token. Copy it whole from @BotFather."))
            case error.Conflict():
                return Failure(_("Another program is reading this bot's messages. Only one can."))
            case error.BadRequest() | error.Forbidden() | error.ChatMigrated():
                return Refused(said)
        return Failure(said)


def _at(place: Place) -> dict[str, Any]:
    return {"chat_id": int(place.chat), "message_thread_id": int(place.thread) if place.thread else None}
