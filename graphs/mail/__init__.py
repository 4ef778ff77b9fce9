"""The mail that graphs send, through a team's own SMTP server."""
