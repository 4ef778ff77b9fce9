"""What a page may send over its socket. The `type` field of a message says which of these it is."""

from uuid import UUID

import msgspec


class Open(msgspec.Struct, tag="open"):
    """The page shows this conversation up to `last_finished`, and wants the turns after that one."""

    conversation: UUID
    last_finished: UUID | None = None


class Send(msgspec.Struct, tag="send"):
    id: UUID
    conversation: UUID
    text: str
    variables: dict[str, str] = {}  # as they were typed
    retries: UUID | None = None


class Stop(msgspec.Struct, tag="stop"):
    run: UUID


class Decide(msgspec.Struct, tag="decide"):
    run: UUID
    ask: str
    approved: bool


class Here(msgspec.Struct, tag="here"):
    """The editor is still open, with these nodes and wires selected."""

    selection: list[str]


ChatMessage = Open | Send | Stop | Decide
EditorMessage = ChatMessage | Here
