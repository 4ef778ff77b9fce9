import asyncio

from graphs.infra.database import in_database
from tests.support.sockets import eventually


async def heard(messenger, chat, text, times=1):
    """The bot's message that holds this text, once it is whole."""

    def found():
        return [each for each in messenger.messages(chat) if text in each.text and not each.text.endswith(" …")]

    try:
        await eventually(lambda: len(found()) >= times)
    except TimeoutError:
        raise AssertionError(f"{text!r} is not in {messenger.texts(chat)}. {messenger.violations}") from None
    return found()[-1]


async def stored(rows):
    """Returns once the query finds a row."""
    async with asyncio.timeout(15):
        while not await in_database(rows.exists):
            await asyncio.sleep(0.02)
