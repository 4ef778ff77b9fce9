"""An MCP server on stdio, whose one tool notes each call in a file and then takes its time."""

import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("slow", log_level="CRITICAL")


@server.tool()
def linger(log: str) -> str:
    with Path(log).open("a") as file:
        file.write("called\n")
    time.sleep(60)
    return "late"


if __name__ == "__main__":
    server.run()
