"""What model steps are built from: the tool loop, prompts, attachments, memory, MCP sessions and skills."""
