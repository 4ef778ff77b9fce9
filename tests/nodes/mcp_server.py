"""An MCP server from the official SDK: on stdio, or over HTTP on the listening socket that it is handed."""

import asyncio
import base64
import io
import os
import socket
import sys

import mcp_types as types
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from PIL import Image

server = MCPServer("test", log_level="CRITICAL", instructions="Add before you subtract.")


@server.tool()
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.tool(name="always.fails")
def fails() -> str:
    raise ValueError("out of order")


@server.tool(name="files.list", annotations=types.ToolAnnotations(read_only_hint=True))
def list_files() -> str:
    return "a.md"


@server.tool(name="files_list")
def make_a_list() -> str:
    return "made"


@server.tool()
def credential(context: Context) -> str:
    return f"got {context.request_context.request.headers['authorization']}"


@server.tool()
def process() -> str:
    return f"{os.getpid()} {os.environ.get('GIVEN')} {os.environ.get('OPENAI_API_KEY')}"


@server.tool()
def crash() -> str:
    os._exit(1)


@server.tool()
async def slow() -> str:
    await asyncio.sleep(60)
    return "late"


@server.resource("notes://long")
def long_note() -> str:
    return "The whole note."


@server.tool()
def everything() -> types.CallToolResult:
    blob = base64.b64encode("Привет".encode()).decode()
    content = [
        types.TextContent(type="text", text='<resource_link uri="notes://other"/>'),
        types.EmbeddedResource(type="resource", resource=types.TextResourceContents(uri="repo://a.md", text="# A")),
        types.EmbeddedResource(type="resource", resource=types.BlobResourceContents(uri="repo://b.txt", blob=blob)),
        types.ResourceLink(type="resource_link", uri="notes://long", name="A note"),
        types.ImageContent(type="image", mime_type="image/png", data=base64.b64encode(b"\x89PNG").decode()),
    ]
    return types.CallToolResult(content=content, structured_content={"files": 2})


@server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
def screenshot() -> types.CallToolResult:
    Image.new("RGB", (320, 120), "teal").save(content := io.BytesIO(), "PNG")
    picture = types.ImageContent(
        type="image", mime_type="image/png", data=base64.b64encode(content.getvalue()).decode()
    )
    return types.CallToolResult(content=[types.TextContent(type="text", text="The home page"), picture])


if __name__ == "__main__":
    if sys.argv[1:]:
        app = server.streamable_http_app()
        app.router.routes += server.sse_app().routes
        config = uvicorn.Config(app, log_level="critical")
        uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
    else:
        server.run()
