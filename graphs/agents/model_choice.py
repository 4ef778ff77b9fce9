"""The choice of a connection and a model, which three configuration nodes make."""

from dataclasses import dataclass

from graphs.engine.phrases import _
from graphs.engine.settings import ModelName, Reference
from graphs.engine.step import Step
from graphs.nodes.support.services import services_of
from graphs.providers.connection import DEFAULT, Connection

CONNECTION = Reference("connection", _("Connection"), DEFAULT, to="connection")
MODEL = ModelName("model", _("Model"), placeholder=_("the connection's own"))


@dataclass(frozen=True)
class ModelChoice:
    connection: Connection
    model: str


async def choose(step: Step) -> ModelChoice:
    connection = await services_of(step).connection(step.settings["connection"] or DEFAULT)
    return ModelChoice(connection, step.settings["model"].strip())
