"""When something is renamed, whatever names it follows."""

from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from graphs import models
from graphs.editing import edits


def follow_rename(user: User, team_id: int, kind: str, old: str, new: str) -> None:
    """For a connection, an HTTP service or a knowledge base. Call it in the transaction that renames it."""
    if old in ("", new):
        return
    former = models.FormerName.objects.filter(team=team_id, kind=kind)
    former.filter(name=new).delete()
    former.filter(now=old).update(now=new)
    former.update_or_create(team_id=team_id, kind=kind, name=old, defaults={"now": new})
    if kind == "connection":
        models.KnowledgeBase.objects.filter(team=team_id, connection=old).update(connection=new)
    transaction.on_commit(partial(edits.rename_in_drafts, user, team_id, kind, old, new))
