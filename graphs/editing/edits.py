"""Applies one operation in a transaction, records it, and tells the open editors. Also undo and redo."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from graphs import access
from graphs.editing import dependents, drafts, posted
from graphs.editing.changes import Change
from graphs.editing.graph_names import free_name
from graphs.editing.operations import OPERATIONS
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.shapes import as_shape
from graphs.engine.values import Value, as_text
from graphs.infra import pubsub
from graphs.models import Edit, Graph
from graphs.models.names import note_rename

# Saves of one field that follow one another this closely are undone together.
TYPING_PAUSE = timedelta(seconds=5)
WIPED_CHARS = 10  # but taking out more than this is a step of its own, so that undo can bring it back
TOKEN_CHARS = 64


def apply(graph: Graph, user: User, operation: dict[str, Value]) -> list[Change]:
    """Takes an operation as the editor posts it. Raises Malformed or Failure, and changes nothing, if it cannot."""
    asked: posted.Operation = as_shape(operation, posted.AnyOperation)
    token = asked.token[:TOKEN_CHARS]
    if isinstance(asked, posted.Undo | posted.Redo):
        return _take_back(graph, user, token, redo=isinstance(asked, posted.Redo))

    def changes_for(draft: drafts.Draft) -> list[Change]:
        if asked.fixes and all(problem.key != asked.fixes for problem in draft.plan.problems):
            return []
        return OPERATIONS[type(asked)](draft, asked)

    return change(graph, user, changes_for, token, typing=isinstance(asked, posted.SetField) and asked.continues)


def change(
    graph: Graph,
    user: User,
    operation: Callable[[drafts.Draft], list[Change]],
    token: str = "",
    typing: bool = False,
    restores: int | None = None,
) -> list[Change]:
    """`operation` is called ahead of the transaction, and again in it if the draft has changed. It must only read."""

    @cache
    def rewrite_of(draft: drafts.Draft) -> drafts.Rewrite:
        return drafts.Rewrite(draft.records, operation(draft))

    with suppress(Failure):  # other people's writes wait at the lock
        rewrite_of(drafts.draft_of(graph))
    with transaction.atomic():
        draft = _lock(graph)
        if _is_repeat(graph, token) or not (rewrite := rewrite_of(draft)).changes:
            return []
        recorded = _joined_to_typing(graph, user, rewrite.changes, typing) or rewrite.changes_as_stored
        _store(graph, user, rewrite)
        graph.edits.create(user=user, revision=graph.revision, token=token, changes=recorded, restores=restores)
    return rewrite.changes


def _joined_to_typing(graph: Graph, user: User, changes: list[Change], typing: bool) -> list[Change] | None:
    """Ends the user's redos. If it continues their typing, it takes its place, and this is what an undo takes back."""
    mine = graph.edits.filter(user=user)
    mine.filter(state=Edit.State.UNDONE).update(state=Edit.State.SPENT)
    last = mine.filter(revision=graph.revision, state=Edit.State.DONE).first() if typing else None
    if last and _continues(last, changes):
        last.delete()
        return [changes[0]._replace(before=Change(*last.changes[0]).before), *changes[1:]]
    return None


def rename_in_drafts(user: User, team_id: int, kind: str, old: str, new: str, only_own: bool = False) -> None:
    """Call it outside any transaction: it locks one graph at a time, so that two renames cannot wait for each other."""
    for graph in dependents.drafts_naming(team_id, kind, old):
        if not only_own or access.graphs_of(user).filter(pk=graph.pk).exists():
            follow_renames(graph, user, kind, {old: new})


@transaction.atomic
def follow_renames(graph: Graph, user: User, kind: str, new_names: dict[str, str]) -> None:
    """Of things that the graph names. Nobody can undo it, because that alone would only break the graph."""
    draft = _lock(graph)
    pairs = new_names.items()
    if changes := [each for pair in pairs for each in dependents.renaming(draft.records, draft.plan, kind, *pair)]:
        _store(graph, user, drafts.Rewrite(draft.records, changes))
        graph.edits.create(
            user=user, revision=graph.revision, changes=changes, state=Edit.State.SPENT, follows_rename=True
        )


def _take_back(graph: Graph, user: User, token: str, redo: bool) -> list[Change]:
    """Takes back the user's own last edit, or last undo. It is recorded as an edit like any other."""
    taken, made = (Edit.State.UNDONE, Edit.State.DONE) if redo else (Edit.State.DONE, Edit.State.UNDONE)
    with transaction.atomic():
        draft = _lock(graph)
        if _is_repeat(graph, token):
            return []
        if not (last := graph.edits.filter(user=user, state=taken).order_by("-revision").first()):
            raise Failure(_("There is nothing to redo.") if redo else _("There is nothing to undo."))
        graph.edits.filter(pk=last.pk).update(state=Edit.State.SPENT)
        changes = draft.records.despite_moves([Change(*each).inverse() for each in reversed(last.changes)])
        refusal = _("That edit was left as it is, because somebody else's later edit depends on it.")
        if changes and draft.records.accepts(changes):
            try:
                _store(graph, user, drafts.Rewrite(draft.records, changes))
            except Failure as failure:
                refusal = _("That edit was left as it is. %(cause)s", cause=failure.sentence)
            else:
                graph.edits.create(user=user, revision=graph.revision, token=token, changes=changes, state=made)
                return changes
    # Outside the transaction, so that the edit stays spent and the next undo reaches the one before it.
    raise Failure(refusal)


def _lock(graph: Graph) -> drafts.Draft:
    graph.refresh_from_db(fields=["revision", "name", "team"], from_queryset=Graph.objects.select_for_update())
    return drafts.draft_of(graph)


def _is_repeat(graph: Graph, token: str) -> bool:
    return bool(token) and graph.edits.filter(token=token).exists()


def _continues(last: Edit, changes: list[Change]) -> bool:
    old, new = Change(*last.changes[0]), changes[0]
    same_field = (old.kind, old.key, list(old.after or ())) == (new.kind, new.key, list(new.after or ()))
    wipes = len(as_text(new.before)) - len(as_text(new.after)) > WIPED_CHARS
    only_ends_it = new.before == new.after  # the field was left, and wires follow what was typed in it
    is_soon = only_ends_it or abs(timezone.now() - last.made_at) < TYPING_PAUSE
    return same_field and not wipes and len(last.changes) == 1 and is_soon


def _store(graph: Graph, user: User, rewrite: drafts.Rewrite) -> None:
    """Raises Failure before it has written anything."""
    result = rewrite.result
    if len(result.nodes) > limits.NODES or len(result.edges) > limits.WIRES:
        raise Failure(
            _("A graph holds at most %(nodes)s nodes and %(wires)s wires.", nodes=limits.NODES, wires=limits.WIRES)
        )
    if result.name != graph.name:
        if free_name(graph.team_id, result.name) != result.name:
            raise Failure(_("The team already has a graph named “%(name)s”.", name=result.name))
        renamed = (graph.team_id, "graph", graph.name, result.name)
        if graph.shared:
            note_rename(*renamed)
        transaction.on_commit(partial(rename_in_drafts, user, *renamed, only_own=not graph.shared))
    rewrite.write(graph)
    graph.name, graph.revision, graph.edited_at = result.name, graph.revision + 1, timezone.now()
    graph.save(update_fields=["name", "revision", "edited_at"])
    transaction.on_commit(partial(drafts.remember, graph.pk, drafts.Draft(graph.revision, result)))
    pubsub.publish_on_commit(pubsub.graph_topic(graph.pk), {"type": "edited", "revision": graph.revision})
