"""The MCP server under /mcp."""
