from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext

from graphs.engine import phrases


class GraphsConfig(AppConfig):
    name = "graphs"

    def ready(self) -> None:
        phrases.translate_with(gettext)
        connection_created.connect(_wrap_statements)


def _wrap_statements(connection: Any, **signal: Any) -> None:
    from graphs.models.fields import with_storable_text  # models cannot be imported before the apps are loaded

    if with_storable_text not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, with_storable_text)
