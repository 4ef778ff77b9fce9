from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Names
from graphs.engine.wires import RVT, T

NODE = NodeType(
    key="exit",
    title=_("Exit"),
    icon="log-out",
    role=Role.ANSWER,
    help=_("What arrives here is the answer. With “event” wired, it is shown only once that fires."),
    inputs=(Port("input", RVT),),
    more_inputs=lambda settings: (Port(f"catch_{name}", T) for name in settings["catch"]),
    settings=(
        Names(
            "catch", _("Side streams"), placeholder="plan, notes", help=_("Each gets a port, and shows as a section.")
        ),
    ),
)
