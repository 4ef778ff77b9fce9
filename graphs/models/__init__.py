from graphs.models.connections import AllowedNetwork, Connection, LocalMcpServer
from graphs.models.graphs import Edge, Edit, Graph, Node, Version
from graphs.models.knowledge import Document, KnowledgeBase, Passage
from graphs.models.teams import Membership, Role, Team, own_team

__all__ = [
    "AllowedNetwork",
    "Connection",
    "Document",
    "Edge",
    "Edit",
    "Graph",
    "KnowledgeBase",
    "LocalMcpServer",
    "Membership",
    "Node",
    "Passage",
    "Role",
    "Team",
    "Version",
    "own_team",
]
