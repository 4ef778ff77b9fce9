"""Plumbing that knows nothing of graphs: database threads, pub/sub, rate limits and background jobs."""
