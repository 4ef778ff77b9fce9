"""What one part of Provod tells another through `pubsub`. A notice only prompts: the facts are in the database."""

from typing import Literal, NotRequired, TypedDict

from graphs.engine.events import Event


class AccessChanged(TypedDict):
    """To a graph's or a user's sockets, which check their access again."""

    type: Literal["access"]


class GraphEdited(TypedDict):
    type: Literal["edited"]
    revision: int


class Present(TypedDict):
    """Somebody has the graph open in the editor."""

    type: Literal["here"]
    socket: str
    user: int
    name: str
    selection: list[str]
    hello: bool  # they have just come, so the others answer


class Gone(TypedDict):
    type: Literal["gone"]
    socket: str


class RunBegun(TypedDict):
    """To a conversation's sockets: a run has begun, or has been resumed."""

    type: Literal["run"]
    run: str
    sender: NotRequired[str]  # the socket that sent the message, which follows the run already


class WorkDue(TypedDict):
    """There is a run to claim, or something for a bot to do."""

    type: Literal["due"]


class ConversationDeleted(TypedDict):
    type: Literal["deleted"]


class StopAsked(TypedDict):
    type: Literal["stop"]


class Decided(TypedDict):
    type: Literal["decision"]
    ask: str
    approved: bool
    typed: dict[str, str]


class RunEvents(TypedDict):
    """A run's latest events, for those who follow it from another process."""

    type: Literal["events"]
    attempt: int
    first: int  # the number of the first
    events: list[Event]


class EventsMissed(TypedDict):
    """To a run's executor, from a process that began to follow it late."""

    type: Literal["gap"]
    first: int


class NoticesLost(TypedDict):
    """Redis was away, so every listener must catch up from the database."""

    type: Literal["resync"]


Notice = (
    AccessChanged
    | GraphEdited
    | Present
    | Gone
    | RunBegun
    | WorkDue
    | ConversationDeleted
    | StopAsked
    | Decided
    | RunEvents
    | EventsMissed
    | NoticesLost
)
