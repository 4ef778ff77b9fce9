from graphs.models.builtin import BuiltinChoice
from graphs.models.connections import AllowedNetwork, Connection, LocalMcpServer
from graphs.models.costs import Call, Spending
from graphs.models.graphs import Edge, Edit, Graph, Node, Version
from graphs.models.imports import ImportReport
from graphs.models.knowledge import Document, KnowledgeBase, Passage, Site, UploadPiece
from graphs.models.names import FormerName
from graphs.models.removals import Removal
from graphs.models.sharing import ApiToken, Identity, Invitation, Publication, Release, Share, Tally
from graphs.models.sign_ins import SignIn
from graphs.models.teams import MemberRole, Membership, Team, own_team

__all__ = [
    "AllowedNetwork",
    "ApiToken",
    "BuiltinChoice",
    "Call",
    "Connection",
    "Document",
    "Edge",
    "Edit",
    "FormerName",
    "Graph",
    "Identity",
    "ImportReport",
    "Invitation",
    "KnowledgeBase",
    "LocalMcpServer",
    "MemberRole",
    "Membership",
    "Node",
    "Passage",
    "Publication",
    "Release",
    "Removal",
    "Share",
    "SignIn",
    "Site",
    "Spending",
    "Tally",
    "Team",
    "UploadPiece",
    "Version",
    "own_team",
]
