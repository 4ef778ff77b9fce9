from django.apps import AppConfig
from django.utils.translation import gettext

from graphs.engine import phrases


class GraphsConfig(AppConfig):
    name = "graphs"

    def ready(self) -> None:
        phrases.translate_with(gettext)
