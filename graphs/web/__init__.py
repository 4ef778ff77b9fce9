"""The HTTP requests that nodes make: from templates, and for reading a page."""
