"""Who is in a team, and what becomes of their work when that changes."""
