"""Helper processes, for work that could stall or exhaust the server. Plain Python, with no Django.

`launcher` and `tasks` are the server's side, and `limits` and `task_process` the helper's.
"""
