"""What a page may send over its socket. The `type` field of a message says which of these it is."""

from uuid import UUID

import msgspec


class Open(msgspec.Struct, tag="open"):
    """The page shows this conversation up to `last_finished`, and wants the turns after that one."""

    conversation: UUID
    last_finished: UUID | None = None
    continues: bool = False  # it shows turns that the server has stored


class Send(msgspec.Struct, tag="send"):
    id: UUID
    conversation: UUID
    text: str
    variables: dict[str, str] = {}  # as they were typed
    retries: UUID | None = None
    only_failed_passes: bool = False
    cleared: bool = False  # the variables were emptied. Otherwise a retry with none takes those of its turn
    continues: bool = False
    files: list[str] = []  # the ids of attachments
    says_kept: bool = False  # the page says that conversations are kept for review


class Steering(msgspec.Struct, kw_only=True):
    run: UUID
    conversation: UUID | None = None  # if it is not the one that is open
    receipt: UUID | None = None  # sent back once this is stored. Until then the page sends it again


class Stop(Steering, tag="stop"):
    pass


class Decide(Steering, tag="decide"):
    ask: str
    approved: bool
    typed: dict[str, str] = {}


class BringBack(Steering, tag="bring_back"):
    """The run is a retry, and the answer that it replaced is wanted again."""


class Rate(Steering, tag="rate"):
    good: bool | None
    comment: str = ""
    says_private: bool = False  # the page says that the comment is not passed on


class Here(msgspec.Struct, tag="here"):
    """The editor is still open, with these nodes and wires selected."""

    selection: list[str]


ChatMessage = Open | Send | Stop | Decide | BringBack | Rate
EditorMessage = ChatMessage | Here
