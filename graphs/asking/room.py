"""How large a request one model takes, as far as a step knows that."""

import math
from dataclasses import dataclass, field

from graphs.providers.sizes import BYTES_PER_TOKEN

SHARE_FOR_THE_REQUEST = 0.8  # of the context. The rest is for the reply, and for what the estimate misses
SHARE_OF_A_REFUSED = 0.8
TELLING_BYTES = 8_000  # a smaller request is mostly a provider's own framing, and says little about its text


@dataclass
class Room:
    """Providers count tokens, and we count bytes. Each reply tells how many of one make the other."""

    stated: int | None = None  # the context size in the LLM node
    known: int | None = None  # the one that the provider has told
    was_looked_up: bool = False
    # What replies and refusals have shown. The journal keeps it: "bytes_per_token" and "smallest_refused".
    measured: dict[str, float] = field(default_factory=dict)

    @property
    def context_size(self) -> float:
        return min(self.stated or math.inf, self.known or math.inf)

    def in_bytes(self, reply_tokens: int | None) -> float:
        """Infinite while nothing is known."""
        size = self.context_size
        tokens = min(size * SHARE_FOR_THE_REQUEST, max(size / 2, size - (reply_tokens or 0)))
        by_tokens = tokens * self.measured.get("bytes_per_token", BYTES_PER_TOKEN)
        return min(by_tokens, self.measured.get("smallest_refused", math.inf) * SHARE_OF_A_REFUSED)

    def note_accepted(self, size: int, tokens: int) -> None:
        if size >= TELLING_BYTES and tokens > 0:
            self.measured["bytes_per_token"] = min(max(size / tokens, 1), 6)  # some servers report any number

    def note_refused(self, size: int) -> None:
        self.measured["smallest_refused"] = min(self.measured.get("smallest_refused", size), size)
