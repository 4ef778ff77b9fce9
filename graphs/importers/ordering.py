from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def in_order(earlier: Mapping[Item, Sequence[Item]]) -> Iterator[Item]:
    """Each after those that it names. Unlike graphlib's, it breaks a circle open, since a flow may hold one."""
    later: dict[Item, list[Item]] = {item: [] for item in earlier}
    waiting = Counter[Item]()
    for item, sources in earlier.items():
        for source in filter(later.__contains__, sources):
            later[source].append(item)
            waiting[item] += 1
    ready = deque(item for item in earlier if not waiting[item])
    while later:
        if not ready:
            ready.append(next((item for item in later if set(earlier[item]) - later.keys()), next(iter(later))))
        yield (item := ready.popleft())
        for follower in later.pop(item):
            waiting[follower] -= 1
            if not waiting[follower] and follower in later:
                ready.append(follower)
