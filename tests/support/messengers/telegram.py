import asyncio
import json
import re
import time
from datetime import UTC, datetime

import telegram as tg
from aiohttp import web
from telegram.constants import InlineKeyboardButtonLimit, MessageEntityType, MessageLimit

from tests.support.messengers.stand_in import GROUP, Fault, Shown, StandIn

TOKEN = "4242:telegram-marker-token"
BOT = tg.User(4242, "Helper", True, username="helper_bot")
GROUP_ID = -100500
_CALLS = {"sendMessage": "send", "editMessageText": "edit", "sendMessageDraft": "edit", "getFile": "download"}


class Telegram(StandIn):
    kind, sign = "telegram", "/"

    def __init__(self):
        self.unconfirmed, self.alerts, self.webhook = [], [], ""
        self.has_group_privacy = False  # a new bot has, and is then given no mention
        super().__init__()
        self.address, self.tokens = self.origin, {"key": TOKEN}

    def id_of(self, sender):
        return str(sender)

    def say(self, sender, text="", group=False, addressed=True, thread=None, files=None):
        """Several files are an album."""
        text = f"@{BOT.username} {text}" if group and addressed else text
        if group and self.has_group_privacy and not text.startswith("/"):
            return
        album = str(next(self._numbers)) if len(files or ()) > 1 else None
        for place, (name, content) in enumerate((files or {None: None}).items()):
            self.files[key := f"file{next(self._numbers)}"] = content
            more = {"text": text}
            if name and name.endswith(".jpg"):
                more = {"photo": [tg.PhotoSize("small", "s", 9, 9), tg.PhotoSize(key, key, 99, 99, len(content))]}
            elif name:
                more = {"document": tg.Document(key, key, name, file_size=len(content))}
            more |= {"caption": text if not place else None, "media_group_id": album} if name else {}
            self.push(message=self.message(sender, GROUP if group else sender, thread, **more))

    def press(self, sender, shown, label):
        on = self.message(BOT, shown.chat, shown.thread, text=shown.text)
        self.push(
            callback_query=tg.CallbackQuery(str(next(self._numbers)), _user(sender), "1", on, shown.buttons[label])
        )

    def message(self, sender, chat, thread=None, **more):
        place = tg.Chat(GROUP_ID, "supergroup") if chat == GROUP else tg.Chat(int(chat), "private")
        topic = {"message_thread_id": thread, "is_topic_message": True} if thread else {}
        return tg.Message(next(self._numbers), datetime.now(UTC), place, _user(sender), **topic, **more)

    def push(self, **what):
        self._last = tg.Update(next(self._numbers), **what).to_dict()
        self._loop.call_soon_threadsafe(lambda update: self.unconfirmed.append(update), self._last)

    def repeat(self):
        self._loop.call_soon_threadsafe(lambda update: self.unconfirmed.append(update | {"again": True}), self._last)

    async def _handle(self, request):
        if found := re.fullmatch(f"/file/bot{TOKEN}/(.+)", request.path):
            return web.Response(body=self.files[found[1]])
        token, _slash, name = request.path.removeprefix("/bot").partition("/")
        if not request.path.startswith("/bot"):
            return web.Response(status=404, text=f"Cannot POST {request.path}")
        self.calls.append(name)
        if token != TOKEN or self.is_revoked:
            return _refusal(401, "Unauthorized")
        if request.content_type == "application/json":
            given = await request.json()
        else:
            form = await request.post()
            given = {key: json.loads(value) if isinstance(value, str) else value for key, value in form.items()}
        if (status := self._status_for(_CALLS.get(name))) != 200 or self._is_a_flood(name, given):
            return _refusal(429 if status == 200 else status, "Try later")
        if _chat_in(given) in self.blocked:
            return _refusal(403, "Forbidden: bot was blocked by the user")
        try:
            self._check_names(getattr(tg.Bot, name), given)
            return web.json_response({"ok": True, "result": await getattr(self, f"_{name}")(given)})
        except Fault as fault:
            return _refusal(400, f"Bad Request: {fault}")
        except Exception as error:
            self.violations.append(f"{name}: {error!r}")
            return _refusal(400, "Bad Request")

    def _is_a_flood(self, name, given):
        """It lets short bursts pass, as Telegram does."""
        if name not in ("sendMessage", "editMessageText", "sendPhoto", "sendDocument"):
            return False
        limit = (21, 60) if _chat_in(given) == GROUP else (7, 4)
        return self._is_too_fast(_chat_in(given), *limit) or self._is_too_fast("bot", 70, 2)

    async def _getMe(self, given):
        return BOT.to_dict() | {"can_read_all_group_messages": not self.has_group_privacy}

    async def _getWebhookInfo(self, given):
        return tg.WebhookInfo(self.webhook, False, 0).to_dict()

    async def _getUpdates(self, given):
        offset = given.get("offset", 0)
        self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= offset or each.get("again")]
        deadline, self.listeners = time.monotonic() + given.get("timeout", 0), self.listeners + 1
        self.most_listeners = max(self.most_listeners, self.listeners)
        try:
            while not (self.unconfirmed or self.is_down or self.is_revoked) and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
        finally:
            self.listeners -= 1
        for each in self.unconfirmed:
            each.pop("again", None)
        return sorted(self.unconfirmed, key=lambda each: each["update_id"])[:100]

    async def _sendMessage(self, given):
        return self._sent(given, **_content_in(given))

    async def _editMessageText(self, given):
        if not (message := self._find(given["message_id"])):
            raise Fault("message to edit not found")
        assert message.chat == _chat_in(given)
        self._show(message, **_content_in(given))
        return True

    async def _deleteMessage(self, given):
        self.shown.remove(self._find(given["message_id"]))
        return True

    async def _sendMessageDraft(self, given):
        assert given["chat_id"] > 0 and 0 < given["draft_id"] < 2**31, "a draft is for a private chat"
        self.glimpses[_chat_in(given)].append(_content_in(given)["text"])
        return True

    async def _sendChatAction(self, given):
        return bool(tg.constants.ChatAction(given["action"]))

    async def _answerCallbackQuery(self, given):
        assert len(given.get("text", "")) <= tg.constants.CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
        self.alerts += filter(None, [given.get("text")])
        return True

    async def _getFile(self, given):
        return tg.File(given["file_id"], given["file_id"], file_path=given["file_id"]).to_dict()

    async def _sendDocument(self, given, field="document"):
        return self._sent(given, text=given[field].filename, file=given[field].file.read(), raw={"as": field})

    async def _sendPhoto(self, given):
        return await self._sendDocument(given, "photo")

    def _sent(self, given, **content):
        message = self.message(BOT, _chat_in(given))
        self._show(Shown(message.id, _chat_in(given), given.get("message_thread_id")), **content)
        return message.to_dict()


def _user(sender):
    return sender if isinstance(sender, tg.User) else tg.User(sender, f"Person {sender}", False)


def _chat_in(given):
    return GROUP if given.get("chat_id") == GROUP_ID else str(given.get("chat_id"))


def _refusal(status, description):
    more = {"parameters": {"retry_after": 1}} if status == 429 else {}
    return web.json_response({"ok": False, "error_code": status, "description": description} | more, status=status)


def _content_in(given):
    text, entities = given["text"], [tg.MessageEntity(**each) for each in given.get("entities", ())]
    units = text.encode("utf-16-le")
    assert text.strip() and len(units) // 2 <= MessageLimit.MAX_TEXT_LENGTH, "the text is empty or too long"
    assert len(entities) <= MessageLimit.MESSAGE_ENTITIES and "parse_mode" not in given
    bare = bytearray(units)
    for each in entities:
        assert MessageEntityType(each.type) and 0 <= each.offset < each.offset + each.length <= len(units) // 2
        assert each.type not in ("mention", "text_mention") and (each.url or "http").startswith("http")
        if each.url and "." not in each.url:
            raise Fault("wrong HTTP URL")
        if each.type in ("code", "pre"):
            bare[each.offset * 2 : (each.offset + each.length) * 2] = b" \0" * each.length
    assert not re.search(r"(?<!\w)@[A-Za-z0-9_]", bare.decode("utf-16-le"), re.ASCII), "it mentions somebody"
    rows = given.get("reply_markup", {}).get("inline_keyboard", ())
    buttons = [tg.InlineKeyboardButton(**each) for row in rows for each in row]
    assert all(0 < len(each.callback_data.encode()) <= InlineKeyboardButtonLimit.MAX_CALLBACK_DATA for each in buttons)
    return {"text": text, "buttons": {each.text: each.callback_data for each in buttons}, "raw": given}
