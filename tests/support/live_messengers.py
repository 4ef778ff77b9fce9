"""A short exchange in each messenger whose token is in the environment, for `make test-live`.

TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT, which is the id of somebody who has written to that bot; and SLACK_BOT_TOKEN,
SLACK_APP_TOKEN and SLACK_CHAT, which is a channel's or a direct chat's. Use a bot that answers for no graph.
"""

import asyncio
import os

import django

from graphs.engine.phrases import Failure
from graphs.messengers.interface import USUAL_ADDRESSES, Account, Button, Content, Place, messenger_for
from graphs.providers.addresses import ANYWHERE

SAMPLE = "# Provod\n**Bold**, `code`, a [link](https://example.com/) and @nobody.\n\n> A quote\n\n```py\nx = 1\n```"
PRESS_SECONDS = 120


def accounts(environment):
    """Each with the place to write to."""
    for name, usual in USUAL_ADDRESSES.items():
        token, app_token, chat, address = (
            environment.get(f"{name.upper()}_{each}", "") for each in ("BOT_TOKEN", "APP_TOKEN", "CHAT", "BASE_URL")
        )
        if token and chat:
            yield Account(name, address or usual, ANYWHERE, token, app_token), Place(chat)


async def exchange(account, place):
    """Returns what went wrong, if anything."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    from chat.bots.markup import blocks_of

    messenger, presses, blocks = await messenger_for(account), asyncio.Queue(), blocks_of(SAMPLE)

    async def take(arrivals):
        for press in (each for each in arrivals if each.button):
            presses.put_nowait(press)

    try:
        listening = asyncio.create_task(messenger.listen(await messenger.verify(), take))
        try:
            await messenger.draft(place, 1, Content(blocks[:1]))
            message = await messenger.send(place, Content(blocks[:2]))
            await messenger.send_file(place, "provod.txt", "text/plain", b"A file.")
            await messenger.edit(place, message, Content(blocks, (Button("Press me", "live"),)))
            print("  Press the button in that chat.")
            await messenger.answer_press(await asyncio.wait_for(presses.get(), PRESS_SECONDS), "It works.")
            await messenger.delete(place, message)
        finally:
            listening.cancel()
    except Failure as failure:
        return str(failure)
    except TimeoutError:
        return "No press arrived."
    return None
