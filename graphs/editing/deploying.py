"""Puts a graph file in the place of a stored draft."""

from collections.abc import Collection
from dataclasses import replace

from django.contrib.auth.models import User

from graphs import models
from graphs.editing import edits
from graphs.editing.changes import Change, Records
from graphs.editing.drafts import Draft
from graphs.editing.graph_names import name_free_just_now
from graphs.editing.library import completed
from graphs.engine.graph import Graph
from graphs.engine.phrases import Failure, _


class EditedSince(Failure):
    """The draft is no longer the one that the caller has seen."""


def check_seen(revision: int, seen: Collection[str] | None) -> None:
    """Raises EditedSince if the caller has named the revisions that it knows, and this is not one of them."""
    if seen is not None and str(revision) not in seen:
        raise EditedSince(_("The graph has been edited since. It is now at revision %(number)s.", number=revision))


def replace_draft(graph: models.Graph, user: User, content: Graph, seen: Collection[str] | None = None) -> None:
    """One edit, which can be undone. With `seen`, the draft must be at one of those revisions. Raises Failure."""

    def changes_for(draft: Draft) -> list[Change]:
        check_seen(draft.revision, seen)
        wanted = Records.of(completed(_with_known_places(content, draft.records)))
        changes = draft.records.changes_to(wanted)
        if content.name and name_free_just_now(graph.team_id, content.name) == content.name:
            changes += draft.records.update("graph", "", {"name": content.name})
        return changes

    edits.change(graph, user, changes_for)


def _with_known_places(content: Graph, stored: Records) -> Graph:
    """A file that is written by hand has no positions, and must not undo somebody's arranging."""
    places = {key: tuple(record["position"]) for key, record in stored.nodes.items()}
    nodes = (replace(node, position=node.position or places.get(node.id)) for node in content.nodes)
    return replace(content, nodes=tuple(nodes))
