"""A ZIP among a message's attachments stands for the files in it."""

import asyncio
from functools import partial

from graphs.documents.bundles import Bundle
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.progress import Progress
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.helpers.launcher import HelperDied
from graphs.inputs.attaching import read_and_keep, unread
from graphs.inputs.deriving import derived_once
from graphs.inputs.files import File, FileStore, check_size, is_zip

READ_AT_ONCE = 2


async def unpacked(step: Step, files: list[File]) -> list[File]:
    """With the files of each ZIP in its place. One that has been deleted stays, for its reader to report."""
    found: list[File] = []
    for file in files:
        is_packed = is_zip(file["name"]) and not file.get("stays_packed")
        derived = is_packed and await derived_once(step.run.services.files, file, partial(_unpack, step, file))
        found += derived["files"] if derived else [file]
    return found


async def _unpack(step: Step, archive: File, content: bytes) -> dict[str, Value]:
    store: FileStore = step.run.services.files
    try:
        bundle = await in_thread(Bundle, content)
    except Failure:  # an earlier release took it, and stored why it was not read
        return {"files": [archive]}
    files: dict[int, File] = {}
    places = iter(range(len(bundle.names)))

    async def read_some() -> None:
        for place in places:
            files[place] = await _keep(store, archive, bundle, place)
            progress.advance()

    with Progress(step, _("Reading “%(name)s”", name=archive["name"]), len(bundle.names)) as progress:
        readers = [asyncio.create_task(read_some()) for _number in range(READ_AT_ONCE)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()
    derived = {"files": [file for _place, file in sorted(files.items())]}
    await store.keep_derived(archive, derived)
    return derived


async def _keep(store: FileStore, archive: File, bundle: Bundle, place: int) -> File:
    """One that cannot be read is kept with the reason, and spoils none of the others."""
    name, content, cause = bundle.names[place], b"", None
    try:
        content = await in_thread(bundle.content_of, place)
        check_size(name, content)
    except Failure as failure:
        cause = failure.sentence
    is_unique = bundle.names.count(name) == 1
    file = await store.part_of(archive, name, content) if is_unique else None
    if not (file or cause):
        try:
            file = (await read_and_keep(store, name, content, archive)).file
        except HelperDied as failure:
            cause = failure.sentence
    file = file or await store.keep(name, content, unread(cause or ""), archive)
    return file | {"stays_packed": True} if is_zip(name) else file
