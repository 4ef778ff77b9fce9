"""SQL, and the tables that it reads and gives. Plain Python, with no Django.

The server imports `tasks`, `rows`, `parameters`, `addresses` and `describing`. All else runs in helper processes.
"""
