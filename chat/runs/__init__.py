"""The one way to run a graph on the server, whoever asks: submit a message, follow its run, and perhaps steer it."""

from chat.runs.allowances import TooMany
from chat.runs.following import EventBatch, follow, settled
from chat.runs.questions import answer_question
from chat.runs.steering import bring_back, rate, stop_run
from chat.runs.submitting import Busy, ConversationGone, Submission, Submitted, submit

__all__ = [
    "Busy",
    "ConversationGone",
    "EventBatch",
    "Submission",
    "Submitted",
    "TooMany",
    "answer_question",
    "bring_back",
    "follow",
    "rate",
    "settled",
    "stop_run",
    "submit",
]
