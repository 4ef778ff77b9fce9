from django.db import models


class Removal(models.Model):
    """A row that nobody can reach any more, and that is being deleted with all that it holds."""

    kind = models.CharField(max_length=100)  # its model's label
    key = models.CharField(max_length=40)
