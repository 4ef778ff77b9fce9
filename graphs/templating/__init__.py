"""Users' Jinja templates and expressions: finding the names that they read, and evaluating them in a helper process."""
