"""Dify's DSL files. `converters` has the table of its node types."""
