"""A run's events: live in a feed, stored in pages, and read as a transcript or a trace."""
