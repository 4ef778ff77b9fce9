"""The routes under /api/, on Django Ninja. Every view is async, and does its queries through `in_database`."""
