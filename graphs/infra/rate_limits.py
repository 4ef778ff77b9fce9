"""Rate limits: a loose one on every request, and quotas on particular actions."""

import hashlib
import time
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_network

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from graphs.engine.fairness import current_client
from graphs.models import Tally

REQUEST_WINDOW_SECONDS = 10
CLOCK_SKEW = timedelta(minutes=1)  # allowed between the machines of a cluster

_window = 0
_requests: dict[object, int] = {}


def admit_client(client: Hashable) -> bool:
    """Counts a request against runaway scripts, and makes its sender the current client.

    Each process counts for itself, in memory, so it costs no query.
    """
    global _window, _requests
    current_client.set(client)
    window = int(time.monotonic() // REQUEST_WINDOW_SECONDS)
    if window != _window:
        _window, _requests = window, {}
    _requests[client] = _requests.get(client, 0) + 1
    return _requests[client] <= settings.REQUESTS_PER_SECOND * REQUEST_WINDOW_SECONDS


@dataclass(frozen=True)
class Quota:
    """So many attempts in a window that begins with the first. All machines count together, in the database."""

    subject: tuple[object, ...]
    most: int
    window: timedelta

    @transaction.atomic
    def take(self) -> bool:
        """Counts an attempt, if one is left."""
        now = timezone.now()
        # A window that ends later than a new one would was begun while the clock was ahead.
        current = Q(expires_at__gt=now, expires_at__lte=now + self.window + CLOCK_SKEW)
        Tally.objects.filter(key=self._key).exclude(current).delete()
        Tally.objects.bulk_create([Tally(key=self._key, expires_at=now + self.window)], ignore_conflicts=True)
        return bool(Tally.objects.filter(key=self._key, count__lt=self.most).update(count=F("count") + 1))

    def give_back(self) -> None:
        Tally.objects.filter(key=self._key, count__gt=0).update(count=F("count") - 1)

    @property
    def _key(self) -> str:
        return hashlib.sha256(ascii(self.subject).encode()).hexdigest()


def visitor(address: str) -> str:
    """Who is counted as one. With IPv6, anybody has a whole /64 to choose from."""
    try:
        return str(ip_network(f"{address}/64", strict=False)) if "." not in address else address
    except ValueError:
        return address
