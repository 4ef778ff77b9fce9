"""The fields of a node's form: what is stored for what is typed, and what is then shown."""

from graphs.editing.changes import SETTING, encodable, same
from graphs.engine import graphfile
from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.settings import Line, Setting
from graphs.engine.shapes import Malformed, as_shape
from graphs.engine.values import Value
from graphs.models.fields import one_line

LABEL = Line("label", _("Title"))


def editable_fields(node: PlannedNode) -> dict[str, tuple[Setting, Value]]:
    """Each field of the node's form, with its stored value."""
    settings = node.type.settings if node.type else ()
    stored = {SETTING + setting.name: (setting, node.stored.settings.get(setting.name)) for setting in settings}
    return {"label": (LABEL, node.stored.label), **stored}


def field_of(node: PlannedNode, name: str) -> tuple[Setting, Value]:
    if not (found := editable_fields(node).get(name)):
        raise Malformed("an unknown field")
    return found


def as_stored(setting: Setting, typed: Value) -> Value:
    value = setting.from_form(typed)
    if setting is LABEL:
        return one_line(as_shape(value, str), graphfile.NAME_CHARS)
    return None if same(value, setting.default) else encodable({"value": value})["value"]


def as_shown(setting: Setting, typed: Value) -> Value:
    """What the form shows once `typed` has been stored."""
    return setting.to_form(as_stored(setting, typed))
