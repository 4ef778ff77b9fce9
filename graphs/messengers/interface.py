"""What a bot hears and says, in no messenger's own form, and what it asks of a messenger."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Literal, NamedTuple, Protocol

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import Reach

USUAL_ADDRESSES = {"telegram": "https://api.telegram.org", "slack": "https://slack.com/api"}

Style = Literal["bold", "italic", "strike", "code"]


class BadToken(Failure):
    """It will not pass by itself."""


class Refused(Failure):
    """This one call will never succeed, as when the person has blocked the bot."""


class Gone(Refused):
    """The message that was to be edited has been deleted, or is too old."""


class SlowDown(Failure):
    def __init__(self, seconds: float) -> None:
        super().__init__(_("The messenger asks the bot to slow down."))
        self.seconds = seconds


@dataclass(frozen=True)
class Account:
    messenger: str
    address: str
    reach: Reach
    token: str = field(repr=False)
    app_token: str = field(default="", repr=False)


class Identity(NamedTuple):
    id: str
    name: str
    link: str  # where a person finds the bot
    hears_mentions: bool = True  # in groups. Otherwise only commands, and replies to its messages


class Place(NamedTuple):
    """A chat, or a thread in one."""

    chat: str
    thread: str = ""
    is_group: bool = False

    @property
    def key(self) -> str:
        return f"{'group' if self.is_group else 'private'}/{self.chat}/{self.thread}"

    @classmethod
    def of(cls, key: str) -> "Place":
        kind, chat, thread = key.split("/")
        return cls(chat, thread, kind == "group")


class RemoteFile(NamedTuple):
    name: str
    handle: str  # by which the messenger gives it
    size: int = 0


@dataclass(frozen=True)
class Arrival:
    """A message to the bot, or a press on one of its buttons. It is stored as JSON, so a field keeps its name."""

    id: str  # the same whenever the messenger repeats it
    place: Place
    sender: str
    name: str = ""
    text: str = ""
    files: list[RemoteFile] = field(default_factory=list)
    quote: str = ""  # what it replies to
    quoted_file: RemoteFile | None = None
    album: str = ""  # shared by the messages that were sent as one
    is_addressed: bool = True  # a part of an album is kept though it is not, since another part may be
    handle: str = ""  # by which the message is replied to, or the press answered
    button: str = ""  # the data of the one that was pressed


class Span(NamedTuple):
    text: str
    styles: tuple[Style, ...] = ()
    url: str = ""


class Block(NamedTuple):
    spans: list[Span]
    kind: Literal["text", "quote", "code"] = "text"
    language: str = ""
    is_tight: bool = False  # it follows the one before with no empty line, as a list's items do

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Button(NamedTuple):
    label: str
    data: str  # at most 64 bytes


class Content(NamedTuple):
    """One message. Its text is only ever text: whatever it holds, it mentions nobody."""

    blocks: list[Block]
    buttons: tuple[Button, ...] = ()


class Messenger(Protocol):
    """Each call raises Failure. Unless that is BadToken or Refused, another try may succeed."""

    most_chars: int  # of one message, in UTF-16 units
    most_marks: int  # the styles, links and @ signs in one message
    command_sign: str

    async def identify(self) -> Identity: ...

    async def verify(self) -> Identity:
        """Also checks that it could listen."""

    async def listen(self, identity: Identity, take: Callable[[list[Arrival]], Awaitable[None]]) -> None:
        """Calls `take` once it is connected, and with all that arrives. Only after `take` does it confirm that."""

    async def download(self, file: RemoteFile, limit: int) -> bytes: ...

    async def name_of(self, arrival: Arrival) -> str: ...

    async def send(self, place: Place, content: Content, reply_to: str = "") -> str:
        """Returns the message's id."""

    async def edit(self, place: Place, message: str, content: Content) -> None: ...

    async def delete(self, place: Place, message: str) -> None: ...

    async def send_file(self, place: Place, name: str, kind: str, content: bytes) -> None: ...

    def may_grow(self, place: Place) -> bool:
        """Whether the limits leave room to show an unfinished answer now. If so, that room is taken."""

    async def draft(self, place: Place, number: int, content: Content) -> bool:
        """Shows an unfinished answer for a while, with no message. False where that cannot be done."""

    async def show_typing(self, place: Place) -> None: ...

    async def answer_press(self, press: Arrival, text: str) -> None:
        """With a text that only whoever pressed is shown, if there is one."""


async def messenger_for(account: Account) -> Messenger:
    module = await in_thread(import_module, f"graphs.messengers.{account.messenger}")
    return module.Client(account)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


async def identity_of(account: Account) -> Identity:
    """Raises Failure unless the bot can listen and answer."""
    return await (await messenger_for(account)).verify()
