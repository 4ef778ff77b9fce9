"""Langflow's exports. `converters` has the table of its components. Their Python is never run."""
