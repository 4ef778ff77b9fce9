"""Queries to a company's database, a module for each kind. They run in a helper process."""
