"""The one way to run a graph on the server, whoever asks: submit a message, follow its run, and perhaps steer it."""

from chat.runs.following import News, follow, settled
from chat.runs.steering import bring_back, decide, rate, stop
from chat.runs.submitting import Busy, ConversationGone, Submission, Submitted, TooMany, submit

__all__ = [
    "Busy",
    "ConversationGone",
    "News",
    "Submission",
    "Submitted",
    "TooMany",
    "bring_back",
    "decide",
    "follow",
    "rate",
    "settled",
    "stop",
    "submit",
]
