"""Model clients, the built-in models, and the one outbound HTTP client."""
