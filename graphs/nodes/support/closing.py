"""Lets go of what nodes keep open, before an event loop ends."""

import sys


async def close_all() -> None:
    """Only what was ever imported can hold anything."""
    if sessions := sys.modules.get("graphs.nodes.support.mcp_session"):
        await sessions.wind_down()
    if outbound := sys.modules.get("graphs.providers.outbound"):
        await outbound.close()
