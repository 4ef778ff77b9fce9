"""Files and charts that a run makes. Plain Python, with no Django.

The server imports `tasks` and `markdown`. All else runs in helper processes.
"""
