"""Turns the exports of other builders into graphs."""
