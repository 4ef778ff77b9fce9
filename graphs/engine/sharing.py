"""For whom the current task works, so that what everybody shares can be shared fairly."""

from collections.abc import Hashable
from contextvars import ContextVar

# A user, a token or a visitor. The server's own work is nobody's.
whose: ContextVar[Hashable] = ContextVar("whose", default=None)
