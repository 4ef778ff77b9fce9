"""Connections to model providers, HTTP services and local MCP servers, and the choice of the built-in model."""
