"""What the tests that walk every route share."""

from django.urls import get_resolver

PEOPLE = ("owner", "editor", "viewer", "chatter", "outsider", "anonymous", "administrator")
ROUTES = {route.name: route for included in get_resolver().url_patterns for route in included.url_patterns}
