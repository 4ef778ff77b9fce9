"""The doors to a graph's chat, on top of `graphs.teams.access`. A conversation is its author's alone."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from chat.models import Conversation, Run
from graphs.infra.rate_limits import Quota, visitor
from graphs.models import Graph, Publication
from graphs.teams import access

Way = Conversation.Way


@dataclass(frozen=True)
class Door:
    way: str
    graph: Graph
    user: User | None
    publication: Publication | None = None
    per_minute: Quota | None = None
    per_day: Quota | None = None

    def admits(self, conversation: Conversation) -> bool:
        """With no account, knowing a conversation's random id is what makes it one's own."""
        author = self.user.pk if self.user else None
        return (conversation.way, conversation.graph_id, conversation.user_id) == (self.way, self.graph.pk, author)

    def runs(self) -> QuerySet[Run]:
        mine = {"conversation__way": self.way, "conversation__graph": self.graph, "conversation__user": self.user}
        return Run.objects.filter(**mine).select_related("conversation")

    def run(self, run_id: UUID) -> Run:
        if not (run := self.runs().filter(pk=run_id).first()):
            raise Http404
        return run


def draft_door(user: User, graph_id: object) -> Door:
    return Door(Way.DRAFT, access.graph(user, graph_id), user)


def published_door(user: User, graph_id: object, way: str = Way.TEAM) -> Door:
    publication = access.publication(user, graph_id)
    return Door(way, publication.graph, user, publication)


def public_door(link: str, address: str) -> Door:
    publication = access.publication_by_link(link)
    per_minute = Quota(("public", publication.graph_id, visitor(address)), publication.per_minute, timedelta(minutes=1))
    per_day = Quota(("public", publication.graph_id), publication.per_day, timedelta(days=1))
    return Door(Way.PUBLIC, publication.graph, None, publication, per_minute, per_day)


def conversations_of(user: User, graph: Graph) -> QuerySet[Conversation]:
    return Conversation.objects.filter(graph=graph, user=user, way=Way.DRAFT).order_by("-used_at")


def runs_of(user: User, graph: Graph) -> QuerySet[Run]:
    return Door(Way.DRAFT, graph, user).runs()


def conversation(user: User, conversation_id: object) -> Conversation:
    found = get_object_or_404(Conversation, pk=conversation_id, user=user, way=Way.DRAFT)
    found.graph = access.graph(user, found.graph_id)
    return found


def run(user: User, run_id: object) -> Run:
    found = get_object_or_404(Run, pk=run_id)
    found.conversation = conversation(user, found.conversation_id)
    return found
