from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Line
from graphs.engine.wires import RVT

NODE = NodeType(
    key="extra_section",
    title=_("Section"),
    icon="panel-top-open",
    role=Role.SECTION,
    help=_("Shows what arrives as a collapsible section, which is no part of the answer or the history."),
    inputs=(Port("input", RVT),),
    settings=(Line("title", _("Title")),),
    glance="title",
)
