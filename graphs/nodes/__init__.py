"""The node types, a module each. `catalogue` lists them, and `support` holds what several share."""
