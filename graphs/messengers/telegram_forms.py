"""Turns Telegram's updates into arrivals, and a message's blocks into its text and entities."""

import re
from collections.abc import Iterator

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Message, MessageEntity, Update, User

from graphs.messengers.interface import Arrival, Content, Identity, Place, RemoteFile, Span, utf16_length

_ENTITIES = {"bold": "bold", "italic": "italic", "strike": "strikethrough", "code": "code"}
_MENTION = re.compile(r"((?<![A-Za-z0-9_])@[A-Za-z0-9_]+)")
_COMMAND = re.compile(r"/(new|stop)$|/ask(\s|$)")  # /ask gets through Group Privacy, as a mention does not
_WORD_JOINER = "\u2060"


def arrival_in(update: Update, bot: Identity) -> Arrival | None:
    """None for what is not meant for the bot."""
    key, press, message = f"{bot.id} {update.update_id}", update.callback_query, update.message
    if press and press.message and press.data:
        place = _place_of(press.message) if isinstance(press.message, Message) else None
        sender = str(press.from_user.id), _name_of(press.from_user)
        return Arrival(key, place, *sender, handle=press.id, button=press.data) if place else None
    if not (message and message.from_user) or message.from_user.is_bot:
        return None
    place, written = _place_of(message), _text_of(message)
    text, mentions = re.subn(rf"(?i)(?:^(/\w+)|(?<!\w))@{re.escape(bot.name.lstrip('@'))}\b[,:]?", r"\1", written)
    if not (written or message.effective_attachment):  # such as that somebody has joined
        return None
    is_addressed = not place.is_group or bool(mentions or _replies_to(message, bot) or _COMMAND.match(text))
    if not (is_addressed or message.media_group_id):
        return None
    text = re.sub(r"^/ask(\s|$)", "", text).strip()
    # A reply to the bot is only the way to address it, and its message is in the history.
    earlier = None if _replies_to(message, bot) else _replied_to(message)
    return Arrival(
        key,
        place,
        str(message.from_user.id),
        _name_of(message.from_user),
        text,
        _files_in(message),
        quote=message.quote.text if message.quote else _text_of(earlier) if earlier else "",
        quoted_file=next(iter(_files_in(earlier)), None) if earlier else None,
        album=message.media_group_id or "",
        is_addressed=is_addressed,
        handle=str(message.id),
    )


def _place_of(message: Message) -> Place:
    thread = str(message.message_thread_id) if message.is_topic_message else ""
    return Place(str(message.chat.id), thread, message.chat.type != "private")


def _name_of(user: User) -> str:
    return f"{user.full_name} (@{user.username})" if user.username else user.full_name


def _text_of(message: Message) -> str:
    """A link behind a word is not in the text itself."""
    text = message.text or message.caption or ""
    hidden = [each.url for each in (*message.entities, *message.caption_entities) if each.url]
    return "\n".join([text, *hidden])


def _replied_to(message: Message) -> Message | None:
    """In a topic, every message counts as a reply to the one that opened it."""
    earlier = message.reply_to_message
    return None if earlier and earlier.forum_topic_created else earlier


def _replies_to(message: Message, bot: Identity) -> bool:
    earlier = _replied_to(message)
    return bool(earlier and earlier.from_user and str(earlier.from_user.id) == bot.id)


def _files_in(message: Message) -> list[RemoteFile]:
    if message.photo:  # in several sizes
        largest = max(message.photo, key=lambda size: size.width)
        return [RemoteFile(f"photo-{message.id}.jpg", largest.file_id, largest.file_size or 0)]
    if file := message.document or message.audio or message.video:
        return [RemoteFile(file.file_name or "file", file.file_id, file.file_size or 0)]
    return []


def text_and_entities(content: Content) -> tuple[str, list[MessageEntity]]:
    """With entities, nothing has to be escaped, and so no text can be taken for markup."""
    pieces: list[str] = []
    entities, length = [], 0
    for block in content.blocks:
        pieces.append(gap := "" if not pieces else "\n" if block.is_tight else "\n\n")
        start = length = length + len(gap)
        for span in block.spans if block.kind == "code" else _without_mentions(block.spans):
            size = utf16_length(span.text)
            styles = ("code",) if "code" in span.styles and not span.url else set(span.styles) - {"code"}
            entities += [MessageEntity(_ENTITIES[style], length, size) for style in sorted(styles)]
            entities += [MessageEntity("text_link", length, size, url=span.url)] if span.url else []
            pieces.append(span.text)
            length += size
        if block.kind != "text":
            kind = "pre" if block.kind == "code" else "blockquote"
            entities.append(MessageEntity(kind, start, length - start, language=block.language or None))
    return "".join(pieces), sorted(
        (each for each in entities if each.length), key=lambda each: (each.offset, -each.length)
    )


def _without_mentions(spans: list[Span]) -> Iterator[Span]:
    """Telegram finds @names by itself, except in code, which a link cannot hold. Nor may two spans make one name."""
    for span in spans:
        if span.url:
            yield span._replace(text=span.text.replace("@", f"@{_WORD_JOINER}"))
        elif "code" in span.styles:
            yield span
        else:
            pieces = _MENTION.split(span.text + _WORD_JOINER * span.text.endswith("@"))
            yield from (
                Span(text, ("code",) if place % 2 else span.styles) for place, text in enumerate(pieces) if text
            )


def keyboard_of(content: Content) -> InlineKeyboardMarkup | None:
    buttons = [InlineKeyboardButton(each.label[:64], callback_data=each.data) for each in content.buttons]
    if not buttons:
        return None
    return InlineKeyboardMarkup.from_row(buttons) if len(buttons) < 3 else InlineKeyboardMarkup.from_column(buttons)
