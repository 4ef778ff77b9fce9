"""Rate limits, counted in windows that begin with the first attempt."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_network

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from graphs.models import Tally


@dataclass(frozen=True)
class Limit:
    subject: tuple[object, ...]
    most: int
    window: timedelta

    @transaction.atomic
    def take(self) -> bool:
        """Counts an attempt, if one is left."""
        now = timezone.now()
        Tally.objects.filter(key=self._key, expires_at__lte=now).delete()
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
