"""What the two stand-ins share: the people's side of a messenger."""

import asyncio
import inspect
import itertools
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import ClientSession, web

GROUP = "group"


@dataclass
class Shown:
    """A message of the bot's, as people see it now."""

    id: object
    chat: str  # a sender's number, or GROUP
    thread: object = None
    text: str = ""
    buttons: dict = field(default_factory=dict)  # their data, by label
    file: bytes = b""  # its name is the text
    raw: dict = field(default_factory=dict)


class Fault(Exception):
    """The service's own refusal."""


class StandIn:
    """A sender is a small number. `violations` lists the calls that the real service would not have taken."""

    def __init__(self):
        self.shown, self.violations, self.calls = [], [], []
        self.glimpses = defaultdict(list)  # by chat: each text that was ever seen there, drafts too
        self.files = {}
        self.blocked = set()  # the chats that have blocked the bot
        self.is_down = self.is_revoked = False
        self.checks_rates = True
        self.listeners = self.most_listeners = 0
        self._troubles = defaultdict(deque)
        self._times = defaultdict(deque)
        self._numbers = itertools.count(1000)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._runner = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def connect(self, site, token, graph, senders):
        """Gives a published graph this bot, through a running server's API."""
        async with ClientSession(site, headers={"Authorization": f"Bearer {token}"}, raise_for_status=True) as http:
            connection = {"provider": self.kind, "address": self.address, **self.tokens}
            await http.put(f"/api/connections/{self.kind}", json=connection)
            trigger = {"kind": self.kind, "connection": self.kind, "allow": list(map(self.id_of, senders))}
            await http.post(f"/api/graphs/{graph}/triggers", json=trigger)

    def messages(self, chat):
        return [each for each in self.shown if each.chat == str(chat)]

    def texts(self, chat):
        return [each.text for each in self.messages(chat)]

    def with_buttons(self, chat):
        return next((each for each in self.messages(chat) if each.buttons), None)

    def trouble(self, call, *statuses):
        """The next calls of this kind, "send", "edit" or "download", get these statuses."""
        self._troubles[call] += statuses

    def _status_for(self, call):
        return 502 if self.is_down else self._troubles[call].popleft() if self._troubles[call] else 200

    def _is_too_fast(self, key, most, seconds):
        times, now = self._times[key], time.monotonic()
        while times and times[0] < now - seconds:
            times.popleft()
        if self.checks_rates and len(times) >= most:
            self.violations.append(f"more than {most} calls in {seconds} s: {key}")
            return True
        times.append(now)
        return False

    def _check_names(self, method, given):
        """The library's own method must have each parameter, and be given all that it needs."""
        taken = {
            name: each for name, each in inspect.signature(method).parameters.items() if each.kind != each.VAR_KEYWORD
        }
        assert given.keys() <= taken.keys(), f"unknown parameters: {given.keys() - taken.keys()}"
        needed = {name for name, each in taken.items() if each.default is each.empty} - {"self"}
        assert needed <= given.keys(), f"missing parameters: {needed - given.keys()}"

    def _show(self, message, **changed):
        vars(message).update(changed)
        if message not in self.shown:
            self.shown.append(message)
        self.glimpses[message.chat].append(message.text)

    def _find(self, key):
        return next((each for each in self.shown if each.id == key), None)

    async def _start(self):
        app = web.Application(client_max_size=10**8)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner
