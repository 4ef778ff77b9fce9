"""Turns Slack's events into arrivals, and a message's blocks into rich text. It also has the app's manifest."""

import html
import re
from typing import Any

from graphs.messengers.interface import Arrival, Block, Content, Place, RemoteFile, Span

NOTIFIED_CHARS = 3_900  # an edit takes 4,000
SCOPES = ("app_mentions:read", "chat:write", "files:read", "files:write", "im:history", "users:read")

_WRITTEN_BY_A_PERSON = (None, "file_share", "thread_broadcast")  # the subtypes of such messages
_SECTIONS = {"text": "rich_text_section", "quote": "rich_text_quote", "code": "rich_text_preformatted"}

Json = dict[str, Any]


def manifest_for(name: str) -> Json:
    handle = re.sub(r"[^a-z0-9._-]+", "-", name.lower()).strip("-.")[:35] or "assistant"
    return {
        "display_information": {"name": name[:35]},
        "features": {
            "bot_user": {"display_name": handle, "always_online": True},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {"bot_events": ["app_mention", "message.im"]},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
        },
    }


def arrival_in(payload: Json, bot: str) -> Arrival | None:
    """None for what is not meant for the bot."""
    if payload.get("type") == "block_actions":
        return _press_in(payload)
    event = payload.get("event") or {}
    if event.get("type") not in ("message", "app_mention") or event.get("subtype") not in _WRITTEN_BY_A_PERSON:
        return None
    is_direct = event["channel"].startswith("D")
    if event.get("bot_id") or event.get("user", bot) == bot or event.get("edited"):
        return None
    text, mentions = re.subn(rf"<@{re.escape(bot)}(\|[^>]*)?>[,:]?", "", event.get("text") or "")
    if not (is_direct or mentions):
        return None
    # In a channel the answer opens a thread.
    place = Place(event["channel"], event.get("thread_ts") or ("" if is_direct else event["ts"]), not is_direct)
    files = [
        RemoteFile(each.get("name") or "file", each.get("url_private_download", ""), each.get("size") or 0)
        for each in event.get("files", ())
    ]
    # A mention may come as two events, so the message's own time is its id.
    return Arrival(f"{place.chat} {event['ts']}", place, event["user"], text=_as_written(text).strip(), files=files)


def _press_in(payload: Json) -> Arrival | None:
    action, channel = (payload.get("actions") or [{}])[0], (payload.get("channel") or {}).get("id")
    if not (channel and action.get("value")):
        return None
    place = Place(channel, payload.get("message", {}).get("thread_ts", ""), not channel.startswith("D"))
    sender = payload["user"]["id"]
    return Arrival(f"{channel} {sender} {action['action_ts']}", place, sender, button=action["value"])


def _as_written(text: str) -> str:
    def plain(found: re.Match[str]) -> str:
        target, label = found[1], found[2]
        if target[0] in "#@!":
            return f"{'#' if target[0] == '#' else '@'}{(label or target[1:]).lstrip('@')}"
        if not label:
            return target
        return label if target.endswith((f"/{label}", f":{label}")) else f"{label} ({target})"

    bare = re.sub(r"<([^<>|]+)(?:\|([^<>]*))?>", plain, text)
    return bare.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def message_of(content: Content) -> Json:
    """In rich text a mention is an element of its own, so no text is one. `text` is for notifications."""
    sections: list[Json] = []
    for previous, block in zip([None, *content.blocks], content.blocks, strict=False):
        if previous and previous.kind == block.kind == "text":
            sections[-1]["elements"] += [_element(Span("\n" if block.is_tight else "\n\n")), *_elements(block)]
        else:
            sections.append({"type": _SECTIONS[block.kind], "elements": _elements(block)})
    blocks: list[Json] = [{"type": "rich_text", "elements": sections}]
    buttons = [
        {"type": "button", "action_id": data, "value": data, "text": {"type": "plain_text", "text": label[:75]}}
        for label, data in content.buttons
    ]
    blocks += [{"type": "actions", "elements": buttons}] if buttons else []
    plain = "".join(("\n" if block.is_tight else "\n\n") + block.text for block in content.blocks).strip()
    text = html.escape(plain, quote=False).encode()[:NOTIFIED_CHARS].decode(errors="ignore")
    return {"text": text, "blocks": blocks, "parse": "none", "link_names": False}


def _elements(block: Block) -> list[Json]:
    return [_element(span) for span in block.spans if span.text]


def _element(span: Span) -> Json:
    element: Json = {"type": "link", "url": span.url} if span.url else {"type": "text"}
    return element | {"text": span.text} | ({"style": dict.fromkeys(span.styles, True)} if span.styles else {})
