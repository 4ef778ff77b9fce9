"""Where a message comes from, and all that differs because of it. A new way in adds one entry here."""

from dataclasses import dataclass, replace

from chat.models import Conversation
from graphs.engine.phrases import Phrase, _

Way = Conversation.Way


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The policy for the runs that come in one way."""

    way: str  # as its conversations store it
    title: Phrase
    keeps_history: bool = True  # otherwise the caller sends any earlier messages, and never comes back to it
    may_be_asked: bool = True  # a person can answer the graph's questions
    may_permit_tools: bool = True  # that person may see and permit a call of the team's tools
    shows_workings: bool = False  # tool calls, the states of steps, the text of errors and the trace
    refuses_bad_variables: bool = True  # otherwise they fail the run
    is_a_chat: bool = True  # its questions are shown to the person who wrote, as they are asked
    names_its_person: bool = False  # the caller says who each run is for. Otherwise that is the account, if any
    is_a_trigger: bool = False  # its runs are open to all the graph's editors


EDITOR = Origin(way=Way.DRAFT, title=_("Chat in the editor"), shows_workings=True)
TEAM_PAGE = Origin(way=Way.TEAM, title=_("Chat page"))
PUBLIC = Origin(way=Way.PUBLIC, title=_("Public link"), may_permit_tools=False)
PROGRAM = Origin(way=Way.PROGRAM, title=_("API"), is_a_chat=False, names_its_person=True)
MCP = Origin(way=Way.MCP, title=_("MCP"), keeps_history=False, is_a_chat=False)
WEBHOOK = Origin(way=Way.WEBHOOK, title=_("Webhook"), keeps_history=False, is_a_chat=False, is_a_trigger=True)
SCHEDULE = replace(WEBHOOK, way=Way.SCHEDULE, title=_("Schedule"))
TEST = Origin(
    way=Way.TEST, title=_("Test"), may_be_asked=False, may_permit_tools=False, shows_workings=True, is_a_chat=False
)
API = Origin(
    way=Way.API,
    title=_("API"),
    keeps_history=False,
    may_be_asked=False,
    may_permit_tools=False,
    refuses_bad_variables=False,
    is_a_chat=False,
    names_its_person=True,
)

ORIGINS = {origin.way: origin for origin in (EDITOR, TEAM_PAGE, PUBLIC, API, PROGRAM, MCP, WEBHOOK, SCHEDULE, TEST)}
TRIGGERED = [way for way, origin in ORIGINS.items() if origin.is_a_trigger]


def origin_of(conversation: Conversation) -> Origin:
    return ORIGINS[conversation.way]


def ways_like(way: str) -> list[str]:
    """Both APIs go by one title."""
    return [each for each, origin in ORIGINS.items() if way in ORIGINS and origin.title == ORIGINS[way].title]
