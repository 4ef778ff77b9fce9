"""Who may chat with a graph and read its runs, on top of `graphs.access`.

A conversation is its author's alone, unless it is kept for review. The graph's editors may read those, and what
triggers and tests have started.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import BooleanField, Expression, ExpressionWrapper, F, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from chat import origins, people
from chat.models import Alert, Attachment, Bot, Conversation, Evaluation, OAuthSecret, Run, Takeover, Trigger
from chat.origins import Origin
from graphs import access
from graphs.engine.phrases import Failure, _
from graphs.infra.rate_limits import CLOCK_SKEW, Quota, visitor
from graphs.models import ApiToken, Graph, MemberRole, Publication

_OF_THE_PRESENT_TEAM = Q(conversation__team=F("conversation__graph__team"))
BOT_IS_STOPPED = _("The assistant is not available just now. Try again later.")  # its writers are told no cause


class Stopped(Failure):
    """A trigger does not fire just now."""


class NotLetIn(Failure):
    """The sender may not write to this bot."""


@dataclass(frozen=True)
class Grant:
    """Proof that somebody may chat with a graph, and on what terms. Only the functions below make one."""

    origin: Origin
    graph: Graph
    user: User | None
    publication: Publication | None = None
    per_minute: Quota | None = None
    per_day: Quota | None = None
    evaluation: Evaluation | None = None
    trigger: Trigger | None = None

    @property
    def linked_at(self) -> datetime | None:
        """Tells its public link from the graph's earlier ones, whose conversations and files it does not open."""
        return self.publication.linked_at if self.publication and self.origin is origins.PUBLIC else None

    @property
    def is_a_visitors(self) -> bool:
        """Of a public link, or of a stranger who writes to an open bot. Both have the link's limits and budget."""
        return self.per_day is not None

    def admits(self, conversation: Conversation) -> bool:
        """With no account, knowing a conversation's random id is what makes it one's own."""
        author = self.user.pk if self.user else None
        same_place = conversation.origin == self.origin.key and conversation.graph_id == self.graph.pk
        return same_place and (
            conversation.trigger_id == self.trigger.pk if self.trigger else conversation.user_id == author
        )

    def check_may_name(self, person: str) -> None:
        """A graph may trust `user` to be who is signed in, so only its editors can pass for another account."""
        if not (person and self.user) or access.role_in(self.graph) >= MemberRole.EDITOR:
            return
        if User.objects.filter(username__iexact=person).exclude(pk=self.user.pk).exists():
            raise Failure(_("Only a graph's editors may give another account's name as “user”."))

    def own_conversation(self, given_id: str = "") -> Conversation:
        """To look up what is kept for its person: a visitor's own, or else one that has not begun."""
        if not self.user:
            with suppress(ValueError):
                if run := self.runs().filter(conversation=UUID(given_id)).defer("reply").first():
                    return run.conversation
        person = people.ACCOUNT if self.user else people.NOBODY
        return Conversation(graph=self.graph, origin=self.origin.key, user=self.user, person=person)

    def runs(self) -> QuerySet[Run]:
        return Run.objects.filter(
            conversation__origin=self.origin.key,
            conversation__graph=self.graph,
            conversation__user=self.user,
            conversation__linked_at=self.linked_at,
        ).select_related("conversation__graph")


def draft_grant(user: User, graph_id: object) -> Grant:
    return Grant(origins.EDITOR, access.graph(user, graph_id), user)


def published_grant(user: User, graph_id: object, origin: Origin = origins.TEAM_PAGE) -> Grant:
    publication = access.publication(user, graph_id)
    return Grant(origin, publication.graph, user, publication)


def public_grant(link: str, address: str) -> Grant:
    publication = access.publication_by_link(link)
    return _as_a_visitors(Grant(origins.PUBLIC, publication.graph, None, publication), visitor(address))


def _as_a_visitors(grant: Grant, who: str) -> Grant:
    assert grant.publication
    per_minute = Quota(("public", grant.graph.pk, who), grant.publication.per_minute, timedelta(minutes=1))
    per_day = Quota(("public", grant.graph.pk), grant.publication.per_day, timedelta(days=1))
    return replace(grant, per_minute=per_minute, per_day=per_day)


def bot_grant(bot_id: UUID, sender: str, thread: str) -> Grant:
    """On no account's rights, as with a public link. Raises NotLetIn, and Stopped."""
    bot = get_object_or_404(Bot.objects.select_related("trigger"), pk=bot_id)
    is_let_in = bot.people.filter(key=sender, is_let_in=True).exists()
    if not (is_let_in or bot.is_open):
        raise NotLetIn(_("This bot is closed. Its team can let you in. Your id: %(id)s", id=sender))
    taken_over = Takeover.objects.filter(conversation__trigger=bot_id, conversation__thread=thread)
    # An editor who is talking there must get the replies.
    grant = replace(trigger_grant(bot.trigger, despite_pause=bot.trigger.paused and taken_over.exists()), user=None)
    return grant if is_let_in else _as_a_visitors(grant, f"{bot.trigger.kind} {sender}")


def bot(user: User, trigger_id: object, need: MemberRole = MemberRole.EDITOR) -> Bot:
    found = get_object_or_404(Bot.objects.select_related("trigger"), pk=trigger_id)
    found.trigger.graph = access.graph(user, found.trigger.graph_id, need)
    return found


def trigger_grant(trigger: Trigger, despite_pause: bool = False) -> Grant:
    """Raises Stopped."""
    if trigger.paused and not despite_pause:
        raise Stopped(_("It is paused."))
    if not trigger.maker or is_orphaned(trigger):
        raise Stopped(_("The user that it runs as can no longer edit the graph."))
    try:
        return replace(published_grant(trigger.maker, trigger.graph_id, origins.ORIGINS[trigger.kind]), trigger=trigger)
    except Http404:
        raise Stopped(_("The graph is not published.")) from None


def is_orphaned(trigger: Trigger) -> bool:
    return (access.role_of(trigger.maker, trigger.graph_id) or 0) < MemberRole.EDITOR


def renewed_grant(run: Run) -> Grant:
    """What its sender would be granted now, for a message in a thread. Raises Stopped and NotLetIn."""
    conversation, origin = run.conversation, origins.origin_of(run.conversation)
    if origin.is_a_trigger or origin.is_a_messenger:
        if not (trigger := Trigger.objects.filter(pk__in=[conversation.trigger_id]).first()):
            raise Stopped(_("Its trigger has been deleted."))
        if origin.is_a_messenger:
            return bot_grant(trigger.pk, run.writer["id"], conversation.thread)
        # A webhook's sender was told that it is accepted, and would never learn otherwise.
        return trigger_grant(trigger, despite_pause=True)
    if conversation.user and conversation.user.is_active:
        with suppress(Http404):
            return published_grant(conversation.user, conversation.graph_id, origin)
    raise Stopped(_("The graph is not published, or no longer shared with its sender."))


def evaluation_grant(evaluation: Evaluation) -> Grant:
    """Raises Stopped."""
    role = access.role_of(evaluation.user, evaluation.graph_id)
    if not (evaluation.user and role and role >= MemberRole.EDITOR):
        raise Stopped(_("The user that it runs as can no longer edit the graph."))
    graph = access.graph(evaluation.user, evaluation.graph_id)
    return Grant(origins.TEST, graph, evaluation.user, evaluation=evaluation)


def evaluation(user: User, evaluation_id: UUID) -> Evaluation:
    found = get_object_or_404(Evaluation, pk=evaluation_id)
    found.graph = access.graph(user, found.graph_id, MemberRole.EDITOR)
    if found.team_id != found.graph.team_id:
        raise Http404
    return found


def trigger(user: User, trigger_id: object) -> Trigger:
    found = get_object_or_404(Trigger, pk=trigger_id)
    found.graph = access.graph(user, found.graph_id, MemberRole.EDITOR)
    return found


def webhook(secret: str) -> Trigger:
    return get_object_or_404(Trigger, kind=Trigger.Kind.WEBHOOK, secret=secret, graph__deleted_at=None)


def conversations_of(user: User, graph: Graph, origin: Origin = origins.EDITOR) -> QuerySet[Conversation]:
    """Latest first. One that was used while the clock was ahead comes last, or it would stay first till then."""
    rows = Conversation.objects.filter(graph=graph, user=user, origin=origin.key)
    is_ahead = Q(used_at__gt=timezone.now() + CLOCK_SKEW)
    # No index serves that order, so it is used only when it differs.
    first = [ExpressionWrapper(is_ahead, BooleanField())] if rows.filter(is_ahead).exists() else []
    return rows.order_by(*first, "-used_at")


def runs_of(user: User, graph: Graph) -> QuerySet[Run]:
    return Run.objects.filter(draft=graph, author=user).select_related("conversation").order_by("started_at")


def conversation(user: User, conversation_id: object) -> Conversation:
    found = get_object_or_404(Conversation, pk=conversation_id, user=user, origin=origins.EDITOR.key)
    found.graph = access.graph(user, found.graph_id)
    return found


def run(user: User, run_id: object) -> Run:
    found = get_object_or_404(Run, pk=run_id)
    found.conversation = conversation(user, found.conversation_id)
    return found


def traced_run(user: User, run_id: UUID) -> Run:
    """One of the user's in the editor, or one that is open to the graph's editors."""
    return _under_review(user).filter(pk=run_id).first() or run(user, run_id)


def reviewed_run(user: User, run_id: UUID) -> Run:
    return get_object_or_404(_under_review(user), pk=run_id)


def run_to_take_over(user: User, run_id: UUID) -> Run:
    """Any turn of the conversation, whose own id is a visitor's key and is shown to no editor."""
    found = reviewed_run(user, run_id)
    if not may_be_taken_over(found.conversation):
        raise Http404
    return found


def may_be_taken_over(conversation: Conversation) -> bool:
    return conversation.reviewable and origins.origin_of(conversation).may_be_taken_over


def takeovers_open_to(user: User | Expression) -> QuerySet[Takeover]:
    graphs = _edited_by(user).filter(keeps_for_review=True)
    return Takeover.objects.filter(conversation__graph__in=graphs.values("pk"), conversation__reviewable=True)


def alerts_for(user: User | Expression) -> QuerySet[Alert]:
    return Alert.objects.filter(Q(user=user), graph__in=_edited_by(user).values("pk"))


def _edited_by(user: User | Expression) -> QuerySet[Graph]:
    return access.graphs_of(user, MemberRole.EDITOR).filter(deleted_at=None)


def open_to_editors() -> Q:
    """The runs whose text a graph's editors may read."""
    nobodys = Q(conversation__origin__in=[*origins.TRIGGERED, origins.TEST.key]) & _OF_THE_PRESENT_TEAM
    return nobodys | Q(reviewable=True, conversation__graph__keeps_for_review=True)


def _under_review(user: User) -> QuerySet[Run]:
    rows = Run.objects.filter(open_to_editors(), conversation__graph__in=_edited_by(user).values("pk"))
    return rows.select_related("conversation__graph")


def runs_open_to(user: User | Expression) -> QuerySet[Run]:
    """Those whose questions the user may read and answer."""

    def of_graphs(need: MemberRole) -> Q:
        return Q(conversation__graph__in=access.graphs_of(user, need).values("pk"))

    in_editor, triggered = Q(conversation__origin=origins.EDITOR.key), Q(conversation__origin__in=origins.TRIGGERED)
    published = ~in_editor & ~triggered & ~Q(conversation__origin=origins.TEST.key)
    own = (in_editor & of_graphs(MemberRole.VIEWER)) | (published & of_graphs(MemberRole.CHAT))
    open_ones = (Q(conversation__user=user) & own) | (triggered & _OF_THE_PRESENT_TEAM & of_graphs(MemberRole.EDITOR))
    rows = Run.objects.filter(open_ones, conversation__graph__deleted_at=None)
    return rows.select_related("conversation__graph")


def run_with_its_answer(user: User | None, run_id: UUID, conversation_id: str) -> Run:
    """For its author, and for those who may review it. A visitor shows the conversation's id, as in the chat."""
    if user and (
        found := runs_open_to(user).filter(pk=run_id).first() or _under_review(user).filter(pk=run_id).first()
    ):
        return found
    found = get_object_or_404(
        Run.objects.select_related("conversation"), pk=run_id, conversation__origin=origins.PUBLIC.key
    )
    conversation = found.conversation
    if conversation_id != str(conversation.pk) or not access.has_the_link_of(
        conversation.linked_at, conversation.graph_id
    ):
        raise Http404
    return found


def user_by_oauth(access_token: str) -> User | None:
    """For /mcp alone."""
    valid = OAuthSecret.objects.filter(kind=OAuthSecret.Kind.ACCESS, expires_at__gt=timezone.now())
    holder = valid.filter(pk=ApiToken.digest_of(access_token)).values("grant__token__user")
    return User.objects.filter(pk__in=holder, is_active=True).first()


def attachment_for_token(token: ApiToken, attachment_id: UUID) -> Attachment:
    """On the same terms as a run: no token reads a chat's files."""
    found = attachment(token.user, attachment_id)
    origin = origins.ORIGINS[found.origin]
    if origin.is_a_chat or not (origin.is_a_trigger or found.user_id == token.user.pk):
        raise Http404
    if origin.is_a_trigger:
        access.manager(token)
    return found


def run_for_token(token: ApiToken, run_id: object) -> Run:
    """No token reads a chat. One that only runs graphs reads only what its user's programs started."""
    found = get_object_or_404(runs_open_to(token.user), pk=run_id)
    origin = origins.origin_of(found.conversation)
    if origin.is_a_chat or origin is origins.API:
        raise Http404
    if origin.is_a_trigger:
        access.manager(token)
    return found


def run_to_rate(token: ApiToken, run_id: UUID) -> Run:
    """One that a program of the token's user started, or a trigger."""
    by_v1 = runs_open_to(token.user).filter(pk=run_id, conversation__origin=origins.API.key).first()
    return by_v1 or run_for_token(token, run_id)


def attachment(user: User | None, attachment_id: UUID) -> Attachment:
    """For those who may read its conversation. With no account, knowing its random id is what makes it one's own."""
    found = get_object_or_404(Attachment.objects.defer(*Attachment.CONTENTS).exclude(digest=""), pk=attachment_id)
    origin, role = origins.ORIGINS[found.origin], access.role_of(user, found.graph_id)
    if origin is origins.PUBLIC:
        may_read = access.has_the_link_of(found.linked_at, found.graph_id)
    elif origin.is_a_trigger or origin is origins.TEST:
        is_the_teams = Attachment.objects.filter(_OF_THE_PRESENT_TEAM, pk=found.pk).exists()
        may_read = role is not None and role >= MemberRole.EDITOR and is_the_teams
    else:
        may_read = user is not None and user.pk == found.user_id and role is not None
    if not (may_read or (role is not None and role >= MemberRole.EDITOR and _is_under_review(found))):
        raise Http404
    return found


def _is_under_review(file: Attachment) -> bool:
    kept = Conversation.objects.filter(reviewable=True, graph__keeps_for_review=True)
    return kept.filter(attachments=file).exists()


def attaching_grant(link: str, address: str) -> Grant:
    """A public link's, if its owner lets visitors attach files. Raises Failure."""
    grant = public_grant(link, address)
    assert grant.publication
    if not grant.publication.takes_files:
        raise Failure(_("This chat takes no files."))
    limit = grant.publication.per_minute
    if not Quota(("public files", grant.graph.pk, visitor(address)), limit, timedelta(minutes=1)).take():
        raise Failure(_("That is too many files at once. Wait a minute."))
    return grant


def who_may_answer(conversation: Conversation) -> list[User]:
    if origins.origin_of(conversation).is_a_trigger:
        return access.editors_of(conversation.graph)
    author = conversation.user
    return [author] if author and access.role_of(author, conversation.graph_id) is not None else []


def may_read_errors(user: User, graph_id: object) -> bool:
    """An error names steps and settings, which somebody who may only chat is not shown."""
    return access.role_of(user, graph_id) not in (None, MemberRole.CHAT)
