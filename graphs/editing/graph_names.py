"""A graph's name is unique in its team, since other graphs call it by that name."""

from collections.abc import Container
from itertools import count

from django.utils.translation import gettext as _

from graphs import models
from graphs.engine import graphfile
from graphs.models.fields import one_line


def free_name(team_id: int, wanted: str) -> str:
    """Call it in a transaction: it holds the team's row, so that two graphs cannot take one name."""
    models.Team.objects.select_for_update().get(pk=team_id)
    return name_free_just_now(team_id, wanted)


def name_free_just_now(team_id: int, wanted: str) -> str:
    wanted = one_line(wanted, graphfile.NAME_CHARS) or _("Untitled")
    stem = wanted[: graphfile.NAME_CHARS - 8]
    similar = models.Graph.objects.filter(team=team_id, deleted_at=None, name__startswith=stem)
    return numbered(wanted, stem + " ", set(similar.values_list("name", flat=True)))


def numbered(wanted: str, stem: str, taken: Container[str]) -> str:
    return wanted if wanted not in taken else next(name for n in count(2) if (name := f"{stem}{n}") not in taken)
