from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.nodes.support.tools import EXTENSION_OUT, Arguments, Tool, one_string

SAMPLES = ("What is the hour now?", "Which date is it today?")


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Failure(_("“%(name)s” is not a time zone. Use a name such as Europe/Berlin.", name=name[:80])) from None


async def resolve(step: Step) -> list[Tool]:
    async def now(arguments: Arguments) -> str:
        zone = zone_named(as_text(arguments.get("timezone")) or step.settings["timezone"])
        moment = datetime.now(zone)
        return f"{moment:%A}, {moment.isoformat(timespec='seconds')} ({zone})"

    parameters = one_string("timezone", f"An IANA name. Default: {step.settings['timezone']}.", required=False)
    return [Tool("datetime", "Tells the current date and time.", parameters, now, samples=SAMPLES)]


NODE = NodeType(
    key="tool_datetime",
    title=_("Date and time"),
    icon="calendar-clock",
    role=Role.CONFIG,
    help=_("Tells an agent the date and time in any zone."),
    outputs=EXTENSION_OUT,
    settings=(Line("timezone", _("Default time zone"), "UTC", verify=zone_named),),
    glance="timezone",
    run=resolve,
)
