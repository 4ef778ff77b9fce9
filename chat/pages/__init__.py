"""The editor and the chat pages, with their conversations."""
