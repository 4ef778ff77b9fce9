"""How a request proves itself to a service: with a key, or with a token from OAuth."""
