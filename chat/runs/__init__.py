"""The one way to run a graph on the server, whoever asks: submit a message, follow its run, and perhaps steer it."""

from chat.runs.following import News, follow
from chat.runs.steering import decide, stop
from chat.runs.submitting import Submission, Submitted, TooMany, submit

__all__ = ["News", "Submission", "Submitted", "TooMany", "decide", "follow", "stop", "submit"]
