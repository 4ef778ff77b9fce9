"""Runs the code that users and models write, with no access to the server."""
