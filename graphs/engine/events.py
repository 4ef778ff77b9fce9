"""What a run reports. The chat, the live canvas, the trace, the journal and the command line all read these.

`at` names one execution of a step: its calls, loop passes and id, as in `each[2]/helper/reply`.
`time` is in milliseconds from the start of the run.
"""

from collections.abc import Callable
from typing import Literal, NotRequired, TypedDict

from graphs.engine.values import Value

# Where something stands in the message. Keys compare as lists.
Order = list[int]
Kind = Literal["answer", "section"]
Status = Literal["ok", "failed", "stopped"]


class OfStep(TypedDict):
    node: str
    at: str
    time: float


class NodeStarted(OfStep):
    event: Literal["node_started"]
    inputs: dict[str, Value]
    sources: NotRequired[dict[str, list[str]]]  # by port, the steps that gave them, if timing decided that
    names: NotRequired[dict[str, Value]]  # those of the run's names that it or its tools read


class NodeFinished(OfStep):
    event: Literal["node_finished"]
    output: Value
    fired: list[str]  # the ports that gave `output`
    others: NotRequired[dict[str, Value]]  # the ports that gave something else
    # The rest is for a run that resumes.
    records: NotRequired[list[Value]]  # what the step wants remembered, as pairs of a key and a record
    digests: NotRequired[list[int]]  # the places of those that were made from earlier ones
    held: NotRequired[dict[str, str]]  # by wire, the side streams that a gate still holds
    quoted: NotRequired[list[str]]  # the inputs that it printed whole
    holds_error: NotRequired[bool]  # its output was made from the text of an error


class NodeFailed(OfStep):
    event: Literal["node_failed"]
    error: str
    records: NotRequired[list[Value]]  # what it wants remembered all the same, for a run that resumes


class NodeSkipped(OfStep):
    event: Literal["node_skipped"]
    reason: str


class NodeStopped(OfStep):
    event: Literal["node_stopped"]


class Gave(OfStep):
    """Outputs that no step's end reports: a value node's, and a loop's for one pass."""

    event: Literal["gave"]
    outputs: dict[str, Value]


class PassFailed(OfStep):
    """Of a For each. Its `at` is that of the pass, as in `each[2]`."""

    event: Literal["pass_failed"]


class Note(OfStep):
    """A remark for the trace."""

    event: Literal["note"]
    text: str
    in_chat: NotRequired[bool]  # the answer cannot be judged without it, so the chat shows it too
    cause: NotRequired[str]  # the text of an error, which follows `text` for those who are shown errors


class Assignment(TypedDict):
    """What a step has done to the state, in a form that can be applied again to other values."""

    rows: list[list[str]]  # each a name and an expression
    names: dict[str, Value]  # what those expressions read, apart from the state


class StateSet(OfStep):
    """The state with which a graph begins, or what a step has changed in it."""

    event: Literal["state"]
    owner: str  # the steps that called the graph whose state it is
    values: dict[str, Value]
    before: NotRequired[dict[str, Value]]  # only for a change
    assignment: NotRequired[Assignment]  # for a change, in a graph that has state of the scope `user` or `graph`
    # The entry's rows for these values, if they are kept in a run that fails after it may have acted on another system.
    # So the journal alone tells what to store.
    noted: NotRequired[dict[str, dict[str, Value]]]


class Waiting(OfStep):
    """Why nothing is happening yet: a download, a retry. Empty text ends it."""

    event: Literal["waiting"]
    text: str
    progress: float | None
    queued: NotRequired[bool]  # it waits for its turn at a connection
    count: NotRequired[list[int]]  # the items that are done, and all the items. A chat page shows this too


class ModelCall(OfStep):
    event: Literal["model_call"]
    request: dict[str, Value]
    input_tokens: int
    output_tokens: int
    started: float
    starter: bool  # the small built-in model answered
    written: dict[str, str]  # by port: the reply, the reasoning, and what tags caught
    cut: bool  # it failed or was stopped, so its tokens are not known
    fault: NotRequired[str]  # why it failed
    too_long: NotRequired[bool]  # it was refused for its length, which a shorter request usually mends
    at_limit: bool  # it stopped at a limit of tokens
    reused: NotRequired[bool]  # a test took the reply from an earlier one, and sent nothing
    set_aside: NotRequired[list[str]]  # the tool calls whose results it is the first to lack, or to cut to a page
    within: str  # the tool call in which a sub-agent made it, or empty


class ToolCalled(OfStep):
    event: Literal["tool_called"]
    call: str
    name: str
    arguments: Value
    order: Order
    held: NotRequired[bool]  # a gate keeps it out of the chat, until `tool_shown`


class ToolShown(TypedDict):
    event: Literal["tool_shown"]
    call: str


class ToolReturned(OfStep):
    event: Literal["tool_returned"]
    call: str
    result: str
    failed: bool


class FilesMade(OfStep):
    """Files from a tool or a called graph. They are part of the message, also for a reader who sees no tool calls."""

    event: Literal["files_made"]
    call: str  # the tool call's id, with a suffix
    files: list[dict[str, Value]]
    order: Order
    held: NotRequired[bool]  # as a call's


class Form(TypedDict):
    """What a question lets a person type."""

    kind: Literal["approval", "ask", "sign_in"]  # the second wants an answer, and no yes or no
    fields: list[dict[str, Value]]  # declared as an entry's variables are, each perhaps with a `value` to begin with
    fault: NotRequired[str]  # what was wrong with the last answer
    link: NotRequired[str]  # where to sign in. Doing so approves the question


class ApprovalAsked(OfStep):
    event: Literal["approval_asked"]
    ask: str
    question: str
    tool: str  # if it is about a call of this tool, `question` holds the arguments
    order: Order
    form: NotRequired[Form]


class ApprovalGiven(OfStep):
    event: Literal["approval_given"]
    ask: str
    approved: bool
    typed: NotRequired[dict[str, str]]


class EffectBegun(OfStep):
    """Something is about to be done outside that must not be done twice."""

    event: Literal["effect_begun"]
    key: str


class Kept(OfStep):
    """A result within a step, for a run that resumes: {"value": …} or {"error": …}."""

    event: Literal["kept"]
    key: str
    result: dict[str, Value]


class RunPaused(TypedDict):
    event: Literal["run_waiting", "run_resumed"]
    time: float


class OfPart(TypedDict):
    part: str
    source: str
    sink: str
    wire: str
    kind: Kind
    title: str
    order: Order


class Token(OfPart):
    event: Literal["token"]
    text: str


class PartEnded(OfPart):
    event: Literal["part"]
    text: str
    cut: bool
    is_json: NotRequired[bool]  # the text is that of an object or a list
    files: NotRequired[list[dict[str, Value]]]  # those in its value. The text has their names in their place


class PartReset(TypedDict):
    event: Literal["part_reset"]
    part: str


class RunFinished(TypedDict):
    event: Literal["run_finished"]
    status: Status
    answer: str
    value: NotRequired[Value]  # if the answer is a single delivery, that delivery's
    error: str | None
    remarks: list[str]  # the sentences that the chat shows under the answer
    files: list[dict[str, Value]]  # those that the chat offers
    reached_exit: bool
    time: float


PartEvent = Token | PartEnded | PartReset
StepEvent = NodeStarted | NodeFinished | NodeFailed | NodeSkipped | NodeStopped
WorkEvent = Note | Waiting | ModelCall | ToolCalled | ToolReturned | ApprovalAsked | ApprovalGiven | EffectBegun | Kept
Event = (
    StepEvent | Gave | PassFailed | StateSet | WorkEvent | FilesMade | ToolShown | PartEvent | RunPaused | RunFinished
)
Emit = Callable[[Event], None]


def in_top_graph(at: str) -> bool:
    """Whether the step belongs to the graph that was run, and not to one that it called."""
    return all(outer.endswith("]") for outer in at.split("/")[:-1])


def failed_ending(error: str) -> RunFinished:
    """For a run that is ended from outside the engine."""
    return {
        "event": "run_finished",
        "status": "failed",
        "answer": "",
        "error": error,
        "remarks": [],
        "files": [],
        "reached_exit": False,
        "time": 0,
    }


def outputs_of(event: NodeFinished) -> dict[str, Value]:
    return dict.fromkeys(event["fired"], event["output"]) | event.get("others", {})
