from django.db import models

from graphs.models.fields import ExactJson
from graphs.models.graphs import Graph


class ImportReport(models.Model):
    """What became of another builder's flow."""

    graph = models.OneToOneField(Graph, models.CASCADE, related_name="import_report")
    builder = models.CharField(max_length=20)
    notes = ExactJson()  # as `import_notes` writes them
    triggers = ExactJson(default=list)  # that started the flow, as `Drawing` lists them
