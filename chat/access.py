"""The doors to a graph's chat, on top of `graphs.teams.access`. A conversation is its author's alone."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from chat import origins
from chat.models import Conversation, Run
from chat.origins import Origin
from graphs.infra.rate_limits import Quota, visitor
from graphs.models import Graph, Publication
from graphs.teams import access


@dataclass(frozen=True)
class Door:
    """Proof that somebody may chat with a graph, and on what terms. Only the functions below make one."""

    origin: Origin
    graph: Graph
    user: User | None
    publication: Publication | None = None
    per_minute: Quota | None = None
    per_day: Quota | None = None

    def admits(self, conversation: Conversation) -> bool:
        """With no account, knowing a conversation's random id is what makes it one's own."""
        author = self.user.pk if self.user else None
        same_place = conversation.way == self.origin.way and conversation.graph_id == self.graph.pk
        return same_place and conversation.user_id == author

    def runs(self) -> QuerySet[Run]:
        return Run.objects.filter(
            conversation__way=self.origin.way, conversation__graph=self.graph, conversation__user=self.user
        ).select_related("conversation")


def draft_door(user: User, graph_id: object) -> Door:
    return Door(origins.EDITOR, access.graph(user, graph_id), user)


def published_door(user: User, graph_id: object, origin: Origin = origins.TEAM_PAGE) -> Door:
    publication = access.publication(user, graph_id)
    return Door(origin, publication.graph, user, publication)


def public_door(link: str, address: str) -> Door:
    publication = access.publication_by_link(link)
    per_minute = Quota(("public", publication.graph_id, visitor(address)), publication.per_minute, timedelta(minutes=1))
    per_day = Quota(("public", publication.graph_id), publication.per_day, timedelta(days=1))
    return Door(origins.PUBLIC, publication.graph, None, publication, per_minute, per_day)


def conversations_of(user: User, graph: Graph) -> QuerySet[Conversation]:
    return Conversation.objects.filter(graph=graph, user=user, way=origins.EDITOR.way).order_by("-used_at")


def runs_of(user: User, graph: Graph) -> QuerySet[Run]:
    return Door(origins.EDITOR, graph, user).runs()


def conversation(user: User, conversation_id: object) -> Conversation:
    found = get_object_or_404(Conversation, pk=conversation_id, user=user, way=origins.EDITOR.way)
    found.graph = access.graph(user, found.graph_id)
    return found


def run(user: User, run_id: object) -> Run:
    found = get_object_or_404(Run, pk=run_id)
    found.conversation = conversation(user, found.conversation_id)
    return found
