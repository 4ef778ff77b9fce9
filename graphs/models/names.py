"""Former names. A published version is frozen with the names in it, and must outlive a rename."""

from typing import TypeVar

from django.db import models

from graphs.engine.graphfile import NAME_CHARS
from graphs.models.teams import Team

Row = TypeVar("Row", bound=models.Model)


class FormerName(models.Model):
    """What a team's graph, connection, HTTP service or knowledge base was once called."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="former_names")
    kind = models.CharField(max_length=20)  # the `to` of a Reference
    name = models.CharField(max_length=NAME_CHARS)
    now = models.CharField(max_length=NAME_CHARS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "kind", "name"], name="one_former_name")]


def note_rename(team_id: int, kind: str, old: str, new: str) -> None:
    former = FormerName.objects.filter(team=team_id, kind=kind)
    former.filter(name=new).delete()
    if old:
        former.filter(now=old).update(now=new)
        former.update_or_create(team_id=team_id, kind=kind, name=old, defaults={"now": new})


def row_named(rows: models.QuerySet[Row], team_id: int | None, kind: str, name: str) -> Row | None:
    """The row that has this name, or else the one that had it last."""
    former = FormerName.objects.filter(team=team_id, kind=kind, name=name)
    return rows.filter(name=name).first() or rows.filter(name__in=former.values("now")).first()
