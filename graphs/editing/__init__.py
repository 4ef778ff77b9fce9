"""Changing stored graphs: small operations, applied in transactions, each with its inverse."""
