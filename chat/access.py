"""Conversations and their runs are their author's alone, for as long as `graphs.access` lets them open the graph."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from chat.models import Conversation, Run
from graphs import access
from graphs.models import Graph


def conversations_of(user: User, graph: Graph) -> QuerySet[Conversation]:
    return Conversation.objects.filter(graph=graph, user=user).order_by("-used_at")


def runs_of(user: User, graph: Graph) -> QuerySet[Run]:
    return Run.objects.filter(conversation__graph=graph, conversation__user=user)


def conversation(user: User, conversation_id: object) -> Conversation:
    found = get_object_or_404(Conversation, pk=conversation_id, user=user)
    found.graph = access.graph(user, found.graph_id)
    return found


def run(user: User, run_id: object) -> Run:
    found = get_object_or_404(Run, pk=run_id)
    found.conversation = conversation(user, found.conversation_id)
    return found
