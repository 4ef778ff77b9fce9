"""Chooses which earlier turns to leave out of a request that is too long for the model."""

from graphs.engine.phrases import Phrase, _
from graphs.engine.values import as_text
from graphs.providers.messages import Message

PICTURE_CHARS = 6_000  # the text that takes about as many tokens as a picture
SHARE_TO_DROP = 0.25  # of a refused request


def size_of(messages: list[Message]) -> int:
    """In characters, which is enough to compare one turn with another."""
    return sum(
        len(each["content"] or "")
        + len(as_text(each.get("tool_calls")))
        + PICTURE_CHARS * len(each.get("pictures", ()))
        for each in messages
    )


class TurnsToSend:
    """The model's context size is not known, so each refusal shortens the request until one is accepted.

    The oldest turns go first. But a turn that makes up most of a request, and is refused even with no older turn
    before it, is itself what does not fit. It is left out, and the older turns come back.
    """

    def __init__(self, turn_sizes: list[int], size_of_the_rest: int) -> None:
        self._sizes = turn_sizes
        self._size_of_the_rest = size_of_the_rest
        self._too_long: set[int] = set()
        self.indexes = list(range(len(turn_sizes)))

    def shorten(self) -> None:
        sizes, oldest = self._sizes, self.indexes[0]
        total = self._size_of_the_rest + sum(sizes[index] for index in self.indexes)
        if sizes[oldest] > total / 2:
            self._too_long |= {index for index in range(oldest + 1) if sizes[index] >= sizes[oldest]}
            self.indexes = [index for index in range(len(sizes)) if index not in self._too_long]
            return
        dropped = sizes[self.indexes.pop(0)]
        while self.indexes and dropped < total * SHARE_TO_DROP and sizes[self.indexes[0]] <= (total - dropped) / 2:
            dropped += sizes[self.indexes.pop(0)]

    def remarks(self) -> list[Phrase]:
        remarks = []
        if len(self.indexes) + len(self._too_long) < len(self._sizes):
            remarks.append(_("The conversation outgrew the model's context, so its oldest turns were left out."))
        if self._too_long:
            remarks.append(_("An earlier turn, with any files in it, is too long for the model, so it was left out."))
        return remarks
