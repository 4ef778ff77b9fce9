"""Keeps a bot's calls as far apart as a messenger asks."""

import asyncio
import time
from collections.abc import Hashable

KEYS_KEPT = 1_000


class Pace:
    def __init__(self) -> None:
        self._free_at: dict[Hashable, float] = {}

    async def wait(self, key: Hashable, seconds: float) -> None:
        """Returns in its turn. The next call under this key comes `seconds` later."""
        await asyncio.sleep(self._book(key, seconds) - time.monotonic())

    def take(self, key: Hashable, seconds: float) -> bool:
        """The same, if its turn is now."""
        return self._free_at.get(key, 0) <= time.monotonic() and bool(self._book(key, seconds))

    def _book(self, key: Hashable, seconds: float) -> float:
        now = time.monotonic()
        if len(self._free_at) > KEYS_KEPT:
            self._free_at = {each: moment for each, moment in self._free_at.items() if moment > now}
        turn = max(now, self._free_at.get(key, 0))
        self._free_at[key] = turn + seconds
        return turn
