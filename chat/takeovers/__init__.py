"""The page on which an editor takes a conversation over. The rules are in `chat.runs.takeovers`."""
