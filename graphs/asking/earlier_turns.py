"""Chooses which earlier turns to leave out of a request that is too long for the model."""

from graphs.engine.phrases import Phrase, _

SHARE_TO_DROP = 0.25  # of a refused request


class TurnsToSend:
    """Only the provider can count tokens, so each refusal shortens the request until one is accepted.

    The oldest turns go first. But a turn that makes up most of a request, and is refused even with no older turn
    before it, is itself what does not fit. It is left out, and the older turns come back.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._too_long: set[int] = set()
        self.indexes = list(range(count))

    def shorten(self, sizes: list[int], size_of_the_rest: int) -> None:
        """`sizes` are those of all the earlier turns."""
        oldest = self.indexes[0]
        total = size_of_the_rest + sum(sizes[index] for index in self.indexes)
        if sizes[oldest] > total / 2:
            self._too_long |= {index for index in range(oldest + 1) if sizes[index] >= sizes[oldest]}
            self.indexes = [index for index in range(len(sizes)) if index not in self._too_long]
            return
        dropped = sizes[self.indexes.pop(0)]
        while self.indexes and dropped < total * SHARE_TO_DROP and sizes[self.indexes[0]] <= (total - dropped) / 2:
            dropped += sizes[self.indexes.pop(0)]

    def remarks(self) -> list[Phrase]:
        remarks = []
        if len(self.indexes) + len(self._too_long) < self._count:
            remarks.append(_("The conversation outgrew the model's context, so its oldest turns were left out."))
        if self._too_long:
            remarks.append(_("An earlier turn, with any files in it, is too long for the model, so it was left out."))
        return remarks
