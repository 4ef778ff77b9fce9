"""Gives steps the files of a message or of the conversation, each with its text."""

from collections import defaultdict
from collections.abc import Iterable

from graphs.documents.reading import Whole
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.files import File, gone, is_file, is_zip
from graphs.inputs.sheets import remark_on_length
from graphs.inputs.zips import unpacked

NAMES_IN_A_REMARK = 20
REMARKS_APART = 3  # more files with the same caution share one remark


async def of_the_message(step: Step) -> list[File]:
    opened = await _opened(step, await unpacked(step, step.run.question.files))
    if missing := next((file for file, whole in opened if not whole), None):
        raise gone(missing)
    return _with_texts(step, opened)


async def of_the_conversation(step: Step) -> list[File]:
    opened = await _opened(step, await references_of_the_conversation(step))
    for file in (file for file, whole in opened if not whole):
        step.note(_("“%(name)s” has been deleted, so the run went on without it.", name=file["name"]), in_chat=True)
    return _with_texts(step, opened)


async def references_of_the_conversation(step: Step) -> list[File]:
    """Oldest first, with those in variables, and each once. They lack their text."""
    question = step.run.question
    sent = [*await step.run.past.files(), *filter(is_file, question.variables.values()), *question.files]
    return await unpacked(step, list({file["id"]: file for file in sent}.values()))


async def of_a_variable(step: Step, file: File) -> File:
    """Raises Failure if nothing could be read. A ZIP has `files` in place of a text."""
    if is_zip(file["name"]) and (inside := await unpacked(step, [file])) != [file]:
        return file | {"text": None, "files": _with_texts(step, await _opened(step, inside))}
    if not (whole := await step.run.services.files.open(file)):
        raise gone(file)
    if _is_unread(whole):
        raise Failure(_("“%(node)s”: %(cause)s", node=file["name"], cause=whole.caution))
    return _with_texts(step, [(file, whole)])[0]


def remark_on(step: Step, cautions: Iterable[tuple[File, str]]) -> None:
    """Tells the reader of the answer which files, or which parts of them, were not read."""
    named: defaultdict[str, list[str]] = defaultdict(list)
    for file, caution in cautions:
        if caution:
            named[caution].append(file["name"])
    for caution, names in named.items():
        if len(names) <= REMARKS_APART:
            sentences = [_("“%(node)s”: %(cause)s", node=name, cause=caution) for name in names]
        else:
            sentences = [_("Files %(names)s: %(cause)s", names=listed_names(names), cause=caution)]
        for sentence in sentences:
            step.note(sentence, in_chat=True)


def listed_names(names: list[str]) -> str:
    more = len(names) - NAMES_IN_A_REMARK
    return ", ".join(names[:NAMES_IN_A_REMARK]) + (f" (+{more})" if more > 0 else "")


async def _opened(step: Step, files: list[File]) -> list[tuple[File, Whole | None]]:
    """Without the bytes of pictures, since a ZIP may hold a thousand."""
    opened = []
    for file in files:
        if whole := await step.run.services.files.open(file):
            whole = whole._replace(picture=b"", unread_pages=[(page, b"") for page, _picture in whole.unread_pages])
        opened.append((file, whole))
    return opened


def _with_texts(step: Step, opened: list[tuple[File, Whole | None]]) -> list[File]:
    present = [(file, whole) for file, whole in opened if whole]
    remark_on(step, ((file, whole.caution) for file, whole in present))
    for file in (file for file, whole in present if whole.is_outline):
        remark_on_length(step, file)
    return [file | _content_fields(whole) for file, whole in present]


def _is_unread(whole: Whole) -> bool:
    return not (whole.text or whole.picture_type or whole.unread_pages)


def _content_fields(whole: Whole) -> dict[str, Value]:
    rare = {"unread_pages": [page for page, _picture in whole.unread_pages], "unreadable": _is_unread(whole)}
    return {"text": whole.text} | {name: value for name, value in rare.items() if value}
