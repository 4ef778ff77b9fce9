"""What every socket does: check the origin, speak the user's language, and keep its tasks and subscriptions."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.request import split_domain_port, validate_host
from django.urls import set_script_prefix
from django.utils import translation

from graphs.engine.shapes import Malformed, read_shape
from graphs.infra import pubsub, rate_limits
from graphs.infra.outages import outage_of

logger = logging.getLogger(__name__)

NO_ACCESS = 4403
MALFORMED = 4400
RECONNECT = 4500  # the browser comes back, and catches up


class Socket(AsyncWebsocketConsumer):
    """A page's websocket. By itself it admits nobody: a subclass has `admit`, `takes` and `handle`."""

    takes: Any  # a union of the shapes in `messages`
    channel_layer_alias = "unused"  # layers drop or delay tokens under load; see `feed` and `pubsub`

    def __init__(self) -> None:
        super().__init__()
        self.sender: Hashable = None  # whom its messages are counted against
        self.tasks: dict[object, asyncio.Task[None]] = {}
        self.unsubscribes: list[Callable[[], None]] = []

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            self.let_go()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop to its one sync thread, where anybody's slow query stalls everybody.
        await getattr(self, get_handler_name(message))(message)

    async def admit(self) -> None:
        raise Http404

    async def handle(self, message: Any) -> None:
        raise NotImplementedError

    def signed_in_user(self) -> User:
        """Read from the session each time, so that signing out or a new password ends the socket too."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["cookies"].get(settings.SESSION_COOKIE_NAME))
        if not isinstance(user := get_user(request), User):
            raise PermissionDenied
        return user

    async def connect(self) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        request = HttpRequest()
        request.COOKIES = self.scope["cookies"]
        request.META = {"HTTP_ACCEPT_LANGUAGE": headers.get("accept-language", "")}
        translation.activate(translation.get_language_from_request(request))
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        try:
            if not is_own_origin(headers.get("origin", ""), headers.get("host", "")):
                raise PermissionDenied
            await self.admit()
        except (Http404, PermissionDenied):
            return await self.close()
        return await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not rate_limits.admit_client(self.sender):
            return await self.shut(RECONNECT)
        try:
            message = read_shape(text_data or "", self.takes)
        except Malformed as error:
            logger.debug("A malformed socket message: %s", error)
            return await self.shut(MALFORMED)
        return await self._guarded(partial(self.handle, message))

    async def tell(self, kind: str, **fields: Any) -> None:
        await self.send(json.dumps({"type": kind, **fields}))

    async def shut(self, code: int) -> None:
        await self.close(code)
        self.let_go()

    def subscribe(self, topic: str, listener: pubsub.Listener) -> None:
        self.unsubscribes.append(pubsub.subscribe(topic, listener))

    def spawn(self, key: object, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs `work` beside the socket, in place of whatever ran under this key."""

        async def work_and_leave() -> None:
            try:
                await self._guarded(work)
            finally:
                if self.tasks.get(key) is task:
                    del self.tasks[key]

        if key in self.tasks:
            self.tasks[key].cancel()
        task = self.tasks[key] = asyncio.create_task(work_and_leave())

    async def _guarded(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            await work()
        except (Http404, PermissionDenied):
            await self.shut(NO_ACCESS)
        except Exception as error:
            logger.exception("A socket's work failed")
            if sentence := outage_of(error):
                await self.tell("refused", run="", error=str(sentence))
            await self.shut(RECONNECT)

    def let_go(self) -> None:
        while self.unsubscribes:
            self.unsubscribes.pop()()
        for task in self.tasks.values():
            task.cancel()


def is_own_origin(origin: str, host: str) -> bool:
    """Browsers send cookies with any site's socket, so the page that opens it must be ours."""
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    return origin.partition("://")[2] == host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
