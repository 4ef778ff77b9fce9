"""Django's own development server has no websockets, so its name is given to `serve`."""

from provod.management.commands.serve import Command

__all__ = ["Command"]
