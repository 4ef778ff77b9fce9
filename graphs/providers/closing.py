"""Lets go of connections that stay open between requests, before an event loop ends."""

from collections.abc import Awaitable, Callable

Closer = Callable[[], Awaitable[None]]

_closers: list[Closer] = []


def on_close(closer: Closer) -> Closer:
    """A module registers its closer as it is imported, so one that was never needed is never loaded to be closed."""
    _closers.append(closer)
    return closer


async def close_all() -> None:
    """In reverse order, since a module may need the ones that it imported in order to close."""
    for closer in reversed(_closers):
        await closer()
