"""An MCP server from the official SDK: on stdio, or over HTTP on the listening socket that it is handed."""

import os
import socket
import sys

import uvicorn
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("test", log_level="CRITICAL")


@server.tool()
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.tool(name="always.fails")
def fails() -> str:
    raise ValueError("out of order")


@server.tool()
def credential(context: Context) -> str:
    return f"got {context.request_context.request.headers['authorization']}"


@server.tool()
def process() -> str:
    return f"{os.getpid()} {os.environ.get('GIVEN')} {os.environ.get('OPENAI_API_KEY')}"


@server.tool()
def crash() -> str:
    os._exit(1)


if __name__ == "__main__":
    if sys.argv[1:]:
        config = uvicorn.Config(server.streamable_http_app(), log_level="critical")
        uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
    else:
        server.run()
