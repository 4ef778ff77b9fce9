"""Words for what a change of access takes away: graphs that change hands, and triggers that stop."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from graphs import access
from graphs.accounts.departure import Departure, TeamFate
from graphs.editing.dependents import graphs_needing
from graphs.models import Graph, Publication, SignIn, Team
from graphs.pages.confirming import Confirmation
from graphs.teams.inheritance import GraphFate
from graphs.teams.membership import Losses
from graphs.teams.triggers import RunningTrigger


def add_graphs(question: Confirmation, fates: list[GraphFate], reader: User | None) -> None:
    """A graph that `reader` may not open goes unnamed. With no reader, all are named."""
    question.keys += [(fate.graph.pk, fate.keeper, fate.stays_in_team) for fate in fates]
    kept = [(fate, _name_of(fate.graph, reader)) for fate in fates if fate.keeper]
    question.add(
        _("These stay in the team, each with a member who has worked on it:"),
        [f"{name} → {fate.keeper}" for fate, name in kept if fate.stays_in_team],
    )
    question.add(
        _(
            "Each of these moves to the personal team of whoever is named beside it, without connections or "
            "knowledge. Its shares and public links are removed permanently:"
        ),
        [f"{name} → {fate.keeper}" for fate, name in kept if not fate.stays_in_team],
    )
    question.add(
        _("These people have worked on them too, and get a private copy:"),
        [f"{name} → {copy.user}" for fate, name in kept for copy in fate.copies],
    )
    question.add(
        _(
            "Whoever gets these may not edit them now, so their conversations are closed to review. Their triggered "
            "runs, their schedules' state, their test runs and the cases made from conversations are lost:"
        ),
        [name for fate, name in kept if not fate.keeps_its_past],
    )
    deleted = [fate.graph for fate in fates if not fate.keeper]
    question.add(
        _("These graphs are deleted permanently:"),
        [_with_its_users(graph) if _may_see(graph, reader) else _("A private graph") for graph in deleted],
    )
    gone = {graph.pk for graph in deleted}
    callers = {
        caller.pk: caller
        for graph in deleted
        if not graph.deleted_at
        for caller in graphs_needing(graph.team_id, "graph", graph.name)
        if caller.pk not in gone
    }
    question.add(
        _("The drafts of these graphs call one of them, and will fail without it:"),
        [_name_of(caller, reader) for caller in callers.values()],
    )


def add_triggers(question: Confirmation, triggers: list[RunningTrigger], reader: User | None) -> None:
    """`reader` is as for `add_graphs`."""
    question.keys += [trigger.id for trigger in triggers]
    question.add(
        _("These triggers stop. An editor of a graph that remains can start them again:"),
        trigger_names(triggers, reader),
    )


def add_sign_ins(question: Confirmation, sign_ins: QuerySet[SignIn]) -> None:
    names = sign_ins.filter(is_shared=True).order_by("connection__name").values_list("connection__name", flat=True)
    question.add(_("These connections act as this person, and stop until an editor signs in to them:"), list(names))


def trigger_names(triggers: list[RunningTrigger], reader: User | None) -> list[str]:
    return [_describe_trigger(trigger, reader) for trigger in triggers]


def before_removing(user: User, departure: Departure) -> Confirmation:
    question = Confirmation(_("Remove the account “%(name)s”?") % {"name": user.username}, _("Remove the account"))
    question.say(_("Its conversations, API tokens and invitations are deleted. This cannot be undone."))
    for fate in departure.teams:
        _add_team(question, fate)
    add_triggers(question, departure.stopped_triggers, None)
    add_sign_ins(question, user.sign_ins.all())
    return question


def before_deleting(team: Team, lost: Losses, reader: User) -> Confirmation:
    question = Confirmation(_("Delete the team “%(team)s”?") % {"team": team.name}, _("Delete the team"))
    question.say(_("This cannot be undone."))
    _add_contents(question, team)
    add_graphs(question, lost.graphs, reader)
    add_triggers(question, lost.stopped_triggers, reader)
    return question


def _add_contents(question: Confirmation, team: Team) -> None:
    question.add(_("Its connections are deleted:"), [each.name for each in team.connections.order_by("name")])
    question.add(_("Its knowledge is deleted:"), [each.name for each in team.knowledge_bases.order_by("name")])


def _add_team(question: Confirmation, fate: TeamFate) -> None:
    team = fate.team
    if fate.ends:
        question.say(_("The team “%(team)s” has nobody else in it, so it is deleted.") % {"team": team.name})
        _add_contents(question, team)
    else:
        question.say(_("The team “%(team)s” stays, with every graph that is not private.") % {"team": team.name})
    if fate.new_owner:
        question.say(_("%(name)s becomes its owner.") % {"name": fate.new_owner.user.username})
    add_graphs(question, fate.graphs, None)


def _may_see(graph: Graph, reader: User | None) -> bool:
    return reader is None or access.graphs_of(reader).filter(pk=graph.pk).exists()


def _name_of(graph: Graph, reader: User | None) -> str:
    return graph.name if _may_see(graph, reader) else _("A private graph")


def _with_its_users(graph: Graph) -> str:
    if graph.deleted_at:
        return _("%(graph)s (in Deleted)") % {"graph": graph.name}
    users = [share.user.username for share in graph.shares.select_related("user").order_by("user__username")]
    if Publication.objects.filter(graph=graph).exclude(link="").exists():
        users.append(_("visitors of its public link"))
    if not users:
        return graph.name
    return _("%(graph)s (used by: %(people)s)") % {"graph": graph.name, "people": ", ".join(users)}


def _describe_trigger(trigger: RunningTrigger, reader: User | None) -> str:
    title = {"webhook": _("Webhook"), "schedule": _("Schedule")}.get(trigger.kind, trigger.kind.title())
    if trigger.name and _may_see(trigger.graph, reader):
        title = trigger.name
    return f"{title} · {_name_of(trigger.graph, reader)} · {trigger.maker}"
