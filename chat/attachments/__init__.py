"""Files that come with messages: storing them, their quotas, and their views."""
