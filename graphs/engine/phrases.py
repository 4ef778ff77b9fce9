"""Sentences for people, translated when shown rather than when made.

Plans are cached and shared by readers of different languages, so they cannot hold finished text.
"""

from collections.abc import Callable, Sequence

_translate: Callable[[str], str] = str


def translate_with(translator: Callable[[str], str]) -> None:
    global _translate
    _translate = translator


class Phrase:
    __slots__ = ("fields", "template")

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template = template
        self.fields = fields

    def __str__(self) -> str:
        text = _translate(self.template)
        return text % self.fields if self.fields else text

    def __repr__(self) -> str:
        return f"Phrase({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.template, self.fields) == (other.template, other.fields)

    def __hash__(self) -> int:
        return hash(self.template)


# The name that gettext's tools look for.
_ = Phrase


class InAQueue(Phrase):
    """Marks a reason to wait as a queue, which a reader who is shown no workings is told too."""

    __slots__ = ()

    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason.template, **reason.fields)


def listed(items: Sequence[Phrase | str], between: str = ", ") -> Phrase:
    """The items joined, and translated only when shown."""
    fields = {f"item{place}": item for place, item in enumerate(items)}
    return Phrase(between.join(f"%({name})s" for name in fields), **fields)


class Failure(Exception):
    """A fault that a user can understand and mend. Its text is a whole sentence and holds no secret."""

    def __init__(self, sentence: Phrase | str) -> None:
        super().__init__(sentence)
        self.sentence = sentence


class LimitReached(Failure):
    """Ends the run: no `error` output catches it, and no agent is handed it as a tool's result."""


class PassingFailure(Failure):
    """Its cause lies with the machine and not with the input, so nothing may cache it."""


class NotActed(Failure):
    """An outside effect has failed, and has surely changed nothing."""


class SignInNeeded(NotActed):
    """The run's person can mend this by signing in to a connection. `Step.once` asks them to, and tries again."""

    def __init__(self, sentence: Phrase | str, connection: str, link: str) -> None:
        super().__init__(sentence)
        self.connection = connection
        self.link = link  # where they do so. It serves nobody else
