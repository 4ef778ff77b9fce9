"""Lets MCP clients act for a person who has signed in and agreed. `chat.api.mcp` has the routes that they call."""
