import asyncio
import html
import json
import re

from aiohttp import web
from slack_sdk.models.blocks import Block, RichTextElementParts
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.web.async_client import AsyncWebClient

from graphs.messengers.slack_forms import manifest_for
from tests.support.messengers.stand_in import GROUP, Fault, Shown, StandIn

TOKEN, APP_TOKEN, BOT = "xoxb-slack-marker-token", "xapp-slack-marker-token", "UBOT"
_CALLS = {"chat.postMessage": "send", "chat.update": "edit"}
_PARTS = {"text": RichTextElementParts.Text, "link": RichTextElementParts.Link}


class Slack(StandIn):
    kind, sign = "slack", "!"

    def __init__(self):
        self.unconfirmed, self.alerts, self.uploads = [], [], {}
        self.scopes = manifest_for("Test")["oauth_config"]["scopes"]["bot"]
        self.refreshes = ""  # the reason for which it ends the connection
        super().__init__()
        self.address, self.tokens = f"{self.origin}/api", {"key": TOKEN, "app_token": APP_TOKEN}

    def id_of(self, sender):
        return f"U{sender}"

    def say(self, sender, text="", group=False, addressed=True, thread=None, files=None):
        """In the group it writes within one thread, unless it is given another."""
        mention = f"<@{BOT}> " * (group and addressed)
        event = {"type": "message", "user": f"U{sender}", "ts": f"{next(self._numbers)}.0001"}
        event |= {"text": mention + html.escape(text, quote=False), "channel": "C1" if group else f"D{sender}"}
        event |= {"channel_type": "channel" if group else "im"}
        event |= {"thread_ts": f"{thread or 1}.0000"} if group or thread else {}
        for name, content in (files or {}).items():
            self.files[key := f"F{next(self._numbers)}"] = content
            file = {"id": key, "name": name, "size": len(content), "url_private_download": f"{self.origin}/files/{key}"}
            event |= {"subtype": "file_share", "files": [*event.get("files", ()), file]}
        self.push("events_api", {"type": "event_callback", "event": event})
        if mention:  # an app that takes both kinds of event gets both
            self.push("events_api", {"type": "event_callback", "event": event | {"type": "app_mention"}})

    def press(self, sender, shown, label):
        action = {"value": shown.buttons[label], "action_ts": f"{next(self._numbers)}.0002"}
        message = {"ts": shown.id} | ({"thread_ts": shown.thread} if shown.thread else {})
        about = {"user": {"id": f"U{sender}"}, "channel": {"id": shown.raw["channel"]}, "message": message}
        self.push("interactive", {"type": "block_actions", "actions": [action], **about})

    def push(self, kind, payload):
        self._last = kind, payload
        request = SocketModeRequest(kind, f"envelope{next(self._numbers)}", payload)
        envelope = {"type": request.type, "envelope_id": request.envelope_id, "payload": request.payload}
        self._loop.call_soon_threadsafe(lambda: self.unconfirmed.append(envelope))

    def repeat(self):
        self.push(*self._last)

    async def _handle(self, request):
        area, _slash, name = request.path[1:].partition("/")
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if area == "socket":
            return await self._socket(request)
        if area == "upload":
            self.uploads[name]["file"] = await request.read()
            return web.Response(text="OK")
        if area == "files":
            status = self._status_for("download")
            return web.Response(body=self.files[name], status=status) if token == TOKEN else web.Response(status=403)
        if area != "api":
            return web.Response(status=404, text="<html>", content_type="text/html")
        is_json = request.content_type == "application/json"
        given = {**request.query, **(await request.json() if is_json else await request.post())}
        return await self._call(name, token, given)

    async def _call(self, name, token, given):
        self.calls.append(name)
        if (status := self._status_for(_CALLS.get(name))) != 200 or self._is_a_flood(name, given):
            error = {"ok": False, "error": "ratelimited" if status < 500 else "internal_error"}
            return web.json_response(error, status=429 if status == 200 else status, headers={"Retry-After": "1"})
        method = name.replace(".", "_")
        try:
            if token != (APP_TOKEN if name == "apps.connections.open" else TOKEN) or self.is_revoked:
                raise Fault("invalid_auth")
            if _chat_in(given) in self.blocked:
                raise Fault("channel_not_found")
            self._check_names(
                getattr(AsyncWebClient, method), given | ({"app_token": token} if token == APP_TOKEN else {})
            )
            result = {"ok": True} | (getattr(self, f"_{method}")(given) or {})
        except Fault as fault:
            result = {"ok": False, "error": str(fault)}
        except Exception as error:
            self.violations.append(f"{name}: {error!r}")
            result = {"ok": False, "error": "invalid_arguments"}
        return web.json_response(result, headers={"X-OAuth-Scopes": ",".join(self.scopes)})

    def _is_a_flood(self, name, given):
        """It lets short bursts pass, as Slack does."""
        if name == "chat.update":
            return self._is_too_fast(name, 60, 60)
        return name == "chat.postMessage" and self._is_too_fast(given["channel"], 7, 4)

    async def _socket(self, request):
        socket, sent = web.WebSocketResponse(), set()
        await socket.prepare(request)
        self.listeners += 1
        self.most_listeners = max(self.most_listeners, self.listeners)
        reading = asyncio.create_task(self._read_confirmations(socket))
        try:
            await socket.send_json({"type": "hello", "num_connections": self.listeners})
            while not (reading.done() or self.is_down or self.is_revoked or self.refreshes):
                for envelope in [each for each in self.unconfirmed if each["envelope_id"] not in sent]:
                    sent.add(envelope["envelope_id"])
                    await socket.send_json(envelope)
                await asyncio.sleep(0.01)
        except ConnectionError:
            pass
        finally:
            self.listeners -= 1
            reading.cancel()
        if self.refreshes:
            reason, self.refreshes = self.refreshes, ""
            await socket.send_json({"type": "disconnect", "reason": reason})
        return socket

    async def _read_confirmations(self, socket):
        async for frame in socket:
            self.unconfirmed = [each for each in self.unconfirmed if each["envelope_id"] != frame.json()["envelope_id"]]

    def _auth_test(self, given):
        return {"url": "https://acme.slack.com/", "team": "Acme", "user": "helper", "user_id": BOT, "bot_id": "B1"}

    def _apps_connections_open(self, given):
        return {"url": f"{self.origin.replace('http', 'ws')}/socket/?ticket={next(self._numbers)}"}

    def _users_info(self, given):
        return {"user": {"id": given["user"], "real_name": f"Person {given['user'][1:]}"}}

    def _chat_postMessage(self, given):
        assert given["unfurl_links"] is given["unfurl_media"] is False
        self._show(message := self._new(given), **_content_in(given))
        return {"ts": message.id}

    def _chat_update(self, given):
        if not (message := self._find(given["ts"])):
            raise Fault("message_not_found")
        self._show(message, **_content_in(given))

    def _chat_delete(self, given):
        self.shown.remove(self._find(given["ts"]))

    def _chat_postEphemeral(self, given):
        self.alerts.append(given["text"])

    def _files_getUploadURLExternal(self, given):
        assert int(given["length"]) > 0
        self.uploads[key := f"F{next(self._numbers)}"] = {"text": given["filename"]}
        return {"upload_url": f"{self.origin}/upload/{key}", "file_id": key}

    def _files_completeUploadExternal(self, given):
        for file in json.loads(given["files"]):
            self._show(self._new(given), **self.uploads.pop(file["id"]))

    def _new(self, given):
        return Shown(f"{next(self._numbers)}.0003", _chat_in(given), given.get("thread_ts"))


def _chat_in(given):
    channel = given.get("channel") or given.get("channel_id", "")
    return GROUP if channel == "C1" else channel[1:]


def _content_in(given):
    assert len(given["text"]) <= 4_000 and len(given["blocks"]) <= 50
    assert not re.search("<[@!#]", given["text"]) and given["parse"] == "none" and not given["link_names"], "a mention"
    for block in Block.parse_all(given["blocks"]):
        block.to_dict()  # which validates it
    rich, *actions = given["blocks"]
    for part in (part for section in rich["elements"] for part in section["elements"]):
        assert _PARTS[part["type"]](**{key: value for key, value in part.items() if key != "type"}).text
        assert part.get("style", {}).keys() <= {"bold", "italic", "strike", "code"}
        if "." not in part.get("url", "."):
            raise Fault("invalid_blocks")
    text = "\n\n".join("".join(part["text"] for part in section["elements"]) for section in rich["elements"])
    buttons = [each for block in actions for each in block["elements"]]
    assert len({each["action_id"] for each in buttons}) == len(buttons)
    return {"text": text, "buttons": {each["text"]["text"]: each["value"] for each in buttons}, "raw": given}
