"""Reads the files that users bring, and cuts their text into passages. Plain Python, with no Django."""
