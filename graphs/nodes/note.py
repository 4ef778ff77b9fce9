from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.settings import Text

NODE = NodeType(
    key="note",
    title=_("Note"),
    icon="sticky-note",
    role=Role.NOTE,
    help=_("A note on the canvas. It takes no part in a run."),
    settings=(Text("text", _("Text")),),
    glance="text",
)
