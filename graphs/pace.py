"""A rate limit on every request, against runaway scripts. Each process counts for itself, in memory, at no query."""

import time

from django.conf import settings

WINDOW_SECONDS = 10

_window = 0
_counts: dict[object, int] = {}


def allows(who: object) -> bool:
    global _window, _counts
    if (window := int(time.monotonic() // WINDOW_SECONDS)) != _window:
        _window, _counts = window, {}
    _counts[who] = count = _counts.get(who, 0) + 1
    return count <= settings.REQUESTS_PER_SECOND * WINDOW_SECONDS
