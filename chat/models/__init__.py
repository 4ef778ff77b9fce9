from chat.models.conversations import (
    TITLE_CHARS,
    Attachment,
    AttachmentPiece,
    Conversation,
    Day,
    Decision,
    JournalPage,
    MemoryRecord,
    Run,
    UserState,
    as_asked,
    as_shown,
    delete_unless_triggered,
)
from chat.models.evaluations import Case, Evaluation, Result, SavedReply
from chat.models.triggers import Firing, Trigger

__all__ = [
    "TITLE_CHARS",
    "Attachment",
    "AttachmentPiece",
    "Case",
    "Conversation",
    "Day",
    "Decision",
    "Evaluation",
    "Firing",
    "JournalPage",
    "MemoryRecord",
    "Result",
    "Run",
    "SavedReply",
    "Trigger",
    "UserState",
    "as_asked",
    "as_shown",
    "delete_unless_triggered",
]
