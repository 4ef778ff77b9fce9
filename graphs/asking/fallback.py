"""Which model of a chain is asked, and what a reader is told when that is not the first."""

from graphs.asking.model import Model
from graphs.engine.phrases import Failure, Phrase, _
from graphs.providers.learnt import Learnt
from graphs.providers.metering import is_outage

# A model that was not available is asked last for so long, so that each turn does not wait for it again.
_recent_outages = Learnt[bool](seconds=60)


def note_failure(model: Model, failure: Failure) -> None:
    if is_outage(failure):
        _recent_outages.set(_key(model), True)


def note_success(model: Model) -> None:
    _recent_outages.forget(_key(model))


def in_order(first: Model) -> list[Model]:
    """The model that gave the step's last reply goes on, and one that has failed in the step is not asked again."""
    if not first.fallback:
        return [first]
    chain = first.chain
    in_charge = None if first.in_charge is None else chain[first.in_charge]
    usable = [model for model in chain if not model.has_failed] or chain
    return sorted(usable, key=lambda model: (model is not in_charge, bool(_recent_outages.get(_key(model)))))


def remark(replaced: Model, answering: Model) -> Phrase:
    names = {"replaced": replaced.title, "answering": answering.title}
    if replaced.title == answering.title:
        names = {"replaced": _with_connection(replaced), "answering": _with_connection(answering)}
    if replaced.has_failed:
        return _("The model “%(replaced)s” failed, so “%(answering)s” took over.", **names)
    return _("The model “%(replaced)s” failed a moment ago, so “%(answering)s” took over.", **names)


def failure_in_mid_answer(failure: Failure, model: Model) -> Failure:
    if not model.fallback:
        return failure
    return Failure(_("%(cause)s The answer had begun, so no other model took over.", cause=failure.sentence))


def failure_of_all(failures: list[Failure]) -> Failure:
    if len(failures) == 1:
        return failures[0]
    first, last = failures[0].sentence, failures[-1].sentence
    return Failure(_("%(first)s The other model failed too. %(last)s", first=first, last=last))


def _key(model: Model) -> tuple[object, ...]:
    return model.connection, model.name or model.connection.model


def _with_connection(model: Model) -> str:
    return f"{model.connection.name} · {model.title}"
