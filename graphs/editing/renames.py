"""When something is renamed, whatever names it follows."""

from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from graphs import models
from graphs.editing import edits
from graphs.models.names import note_rename


def follow_rename(user: User, team_id: int, kind: str, old: str, new: str) -> None:
    """For a connection, an HTTP service or a knowledge base. A new one has no `old` name."""
    if old == new:
        return
    note_rename(team_id, kind, old, new)
    if not old:
        return
    if kind == "connection":
        models.KnowledgeBase.objects.filter(team=team_id, connection=old).update(connection=new)
        models.Document.objects.filter(base__team=team_id, connection=old).update(connection=new)
    transaction.on_commit(partial(edits.rename_in_drafts, user, team_id, kind, old, new))
