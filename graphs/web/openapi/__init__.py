"""OpenAPI 3.0, 3.1 and Swagger 2: a document's operations, their arguments, and the request for a call."""
