"""Where a message comes from, and all that differs because of it. A new way in adds one entry here."""

from dataclasses import dataclass

from chat.models import Conversation

Way = Conversation.Way


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The policy for the runs that come in one way."""

    way: str  # as its conversations store it
    keeps_history: bool  # otherwise the caller sends the earlier messages, and never comes back to the conversation
    may_be_asked: bool  # a person is there to answer the graph's questions
    may_permit_tools: bool  # that person may see and permit a call of the team's tools
    shows_workings: bool  # tool calls, the states of steps, the text of errors and the trace


EDITOR = Origin(way=Way.DRAFT, keeps_history=True, may_be_asked=True, may_permit_tools=True, shows_workings=True)
TEAM_PAGE = Origin(way=Way.TEAM, keeps_history=True, may_be_asked=True, may_permit_tools=True, shows_workings=False)
PUBLIC = Origin(way=Way.PUBLIC, keeps_history=True, may_be_asked=True, may_permit_tools=False, shows_workings=False)
API = Origin(way=Way.API, keeps_history=False, may_be_asked=False, may_permit_tools=False, shows_workings=False)

ORIGINS = {origin.way: origin for origin in (EDITOR, TEAM_PAGE, PUBLIC, API)}


def origin_of(conversation: Conversation) -> Origin:
    return ORIGINS[conversation.way]
