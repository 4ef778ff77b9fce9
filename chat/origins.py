"""Where a message comes from, and all that differs because of it. A new channel adds one entry here."""

from dataclasses import dataclass, replace

from chat.models import Conversation
from graphs.engine.phrases import Phrase, _

Key = Conversation.OriginKey


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The rules for the runs of one origin."""

    key: str  # as its conversations store it
    title: Phrase
    keeps_history: bool = True  # otherwise the caller sends any earlier messages, and never comes back to it
    may_be_asked: bool = True  # a person can answer the graph's questions
    may_permit_tools: bool = True  # that person may see and permit a call of the team's tools
    shows_workings: bool = False  # tool calls, the states of steps, the text of errors and the trace
    refuses_bad_variables: bool = True  # otherwise they fail the run
    is_a_chat: bool = True  # its questions are shown to the person who wrote, as they are asked
    names_its_person: bool = False  # the caller says who each run is for. Otherwise that is the account, if any
    is_a_trigger: bool = False  # its runs are open to all the graph's editors
    is_a_messenger: bool = False  # a trigger starts its runs, but they are as private as a chat page's
    may_be_taken_over: bool = False  # an editor can write to its person


EDITOR = Origin(key=Key.DRAFT, title=_("Chat in the editor"), shows_workings=True)
TEAM_PAGE = Origin(key=Key.TEAM, title=_("Chat page"), may_be_taken_over=True)
PUBLIC = Origin(key=Key.PUBLIC, title=_("Public link"), may_permit_tools=False, may_be_taken_over=True)
PROGRAM = Origin(key=Key.PROGRAM, title=_("API"), is_a_chat=False, names_its_person=True)
MCP = Origin(key=Key.MCP, title=_("MCP"), keeps_history=False, is_a_chat=False)
WEBHOOK = Origin(key=Key.WEBHOOK, title=_("Webhook"), is_a_chat=False, names_its_person=True, is_a_trigger=True)
SCHEDULE = replace(WEBHOOK, key=Key.SCHEDULE, title=_("Schedule"), keeps_history=False, names_its_person=False)
TELEGRAM = Origin(key=Key.TELEGRAM, title=Phrase("Telegram"), is_a_messenger=True, may_be_taken_over=True)
SLACK = replace(TELEGRAM, key=Key.SLACK, title=Phrase("Slack"))
TEST = Origin(
    key=Key.TEST, title=_("Test"), may_be_asked=False, may_permit_tools=False, shows_workings=True, is_a_chat=False
)
API = Origin(
    key=Key.API,
    title=_("API"),
    keeps_history=False,
    may_be_asked=False,
    may_permit_tools=False,
    refuses_bad_variables=False,
    is_a_chat=False,
    names_its_person=True,
)

ORIGINS = {
    origin.key: origin
    for origin in (EDITOR, TEAM_PAGE, PUBLIC, API, PROGRAM, MCP, WEBHOOK, SCHEDULE, TELEGRAM, SLACK, TEST)
}
TRIGGERED = [key for key, origin in ORIGINS.items() if origin.is_a_trigger]
MESSENGERS = [key for key, origin in ORIGINS.items() if origin.is_a_messenger]


def origin_of(conversation: Conversation) -> Origin:
    return ORIGINS[conversation.origin]


def keys_with_title_of(key: str) -> list[str]:
    """Both APIs go by one title."""
    return [each for each, origin in ORIGINS.items() if key in ORIGINS and origin.title == ORIGINS[key].title]
