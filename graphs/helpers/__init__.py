"""Helper processes, for work that could stall or exhaust the server. Plain Python, with no Django.

`launcher` is the server's side, and `limits` the helper's.
"""
