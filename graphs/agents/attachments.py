"""Chooses the files that go to a model with a prompt. Messages hold them by reference until they are sent."""

from collections.abc import Iterable, Iterator

from graphs.engine.phrases import Failure
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.files import File, is_file
from graphs.templating.templates import render, variables

_SEARCH_DEPTH = 3  # how far into lists and objects a file is looked for


async def files_for(step: Step, rendered: dict[str, str]) -> list[File]:
    """The files to send with a step's prompt, by reference. `rendered` maps each template to its output.

    A document is not attached if the templates use its text. None is if they use the text of any through `files`.
    Templates cannot print pictures, so pictures are always sent, as are the unread pages of a document given in full.
    """
    names, attached, items = step.names, _attachments_of(step), _loop_items(step)
    reads_files = any("files" in variables(template) for template in rendered)
    if reads_files and items:  # as by `files[input].name`, in a loop over their numbers
        attached = [file for file in attached if _is_in_prompt(rendered, file["name"])] or attached
    texts = _texts_in(items)
    in_prompt = [
        file
        for file in attached
        if (file.get("text") in texts and _is_in_prompt(rendered, file["text"]))
        or await _affects_prompt(file, rendered, names)
    ]
    left_to_templates = attached if in_prompt and reads_files else in_prompt
    attached = [
        _only_pictures_of(file) if file in left_to_templates and not _is_picture(file) else file
        for file in attached
        if _has_pictures_for(file, rendered) or file not in left_to_templates
    ]
    nearby = _files_in([step.input, *step.scheduler.variables.values(), *names.get("steps", {}).values()])
    of_message = {file["id"] for file in step.run.files or step.run.question.files}
    pictures = [
        file if _is_picture(file) else _only_pictures_of(file)
        for file in nearby
        if _has_pictures_for(file, rendered) and file["id"] not in of_message
    ]
    return list({file["id"]: _reference(file) for file in (*attached, *pictures)}.values())


def _is_in_prompt(rendered: dict[str, str], text: str) -> bool:
    return any(text in each for each in rendered.values())


async def _affects_prompt(file: File, rendered: dict[str, str], names: dict[str, Value]) -> bool:
    """Whether a template comes out differently when the file has another text."""
    for template, result in rendered.items():
        read = {name: names[name] for name in variables(template) if name in names}
        if file.get("text") and (changed := _with_other_text(read, file)) != read:
            try:
                if await render(template, changed) != result:
                    return True
            except Failure:
                return True
    return False


def _with_other_text(value: Value, file: File, depth: int = _SEARCH_DEPTH + 1) -> Value:
    if is_file(value):
        return value | {"text": "\N{REPLACEMENT CHARACTER}"} if value["id"] == file["id"] else value
    if depth and isinstance(value, dict):
        return {key: _with_other_text(item, file, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list):
        return [_with_other_text(item, file, depth - 1) for item in value]
    return value


def _attachments_of(step: Step) -> list[File]:
    """The message's files that the step received as a loop's item or as its input. If none, all of them."""
    files = step.run.files or step.run.question.files  # a step that is tried out alone has no entry to read them
    received = [{file["id"] for file in _files_in([each.input])} for each in _with_callers(step)]
    for item in _loop_items(step):
        texts = _texts_in([item])
        named = [file for file in files if file.get("text") in texts or file["name"] in texts]
        received.append({file["id"] for file in (*_files_in([item]), *named)})
    choices = [ids for each in received if (ids := each & {file["id"] for file in files})]
    # A loop over a group of files narrows that group. Two loops that each pick a file give both.
    narrowest = [ids for ids in choices if not any(other < ids for other in choices)]
    return [file for file in files if any(file["id"] in ids for ids in narrowest)] or files


def _with_callers(step: Step) -> Iterator[Step]:
    """The step, and those that called its graph."""
    yield step
    if caller := step.scheduler.caller:
        yield from _with_callers(caller.owner)


def _loop_items(step: Step) -> list[Value]:
    """The current item of each For each loop that encloses the step."""
    frames = (frame for each in _with_callers(step) for frame in (*each.frame.outer, each.frame))
    return [frame.given["item"] for frame in frames if "item" in frame.given]


def _parts_of(values: Iterable[Value], depth: int = _SEARCH_DEPTH) -> Iterator[Value]:
    for value in values:
        yield value
        if depth and isinstance(value, dict | list) and not is_file(value):
            yield from _parts_of(value.values() if isinstance(value, dict) else value, depth - 1)


def _files_in(values: list[Value]) -> list[File]:
    return list(filter(is_file, _parts_of(values)))


def _texts_in(values: list[Value]) -> set[str]:
    return {value for value in _parts_of(values) if isinstance(value, str) and value}


def _is_picture(file: File) -> bool:
    return file["type"].startswith("image/") and not file.get("text")


def _has_pictures_for(file: File, rendered: dict[str, str]) -> bool:
    """Whether it is a picture, or has unread pages to send. Those are withheld if the prompt omits some text."""
    return _is_picture(file) or (
        "unread_pages" in file and (not file.get("text") or _is_in_prompt(rendered, file["text"]))
    )


def _only_pictures_of(file: File) -> File:
    return file | {"only_pictures": True}


def _reference(file: File) -> File:
    return {key: value for key, value in file.items() if key != "text"}
