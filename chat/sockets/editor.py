"""The editor's socket: its chat, word of edits, and who else is there."""

import json
from typing import Any

from django.core.exceptions import PermissionDenied

from chat import access
from chat.sockets import messages
from chat.sockets.chat import ChatSocket
from graphs.access import role_in
from graphs.infra import pubsub
from graphs.infra.notices import Notice, Present
from graphs.models import MemberRole

SELECTION_SHOWN = 200
KEY_CHARS = 410  # of a wire's id


class EditorSocket(ChatSocket):
    takes = messages.EditorMessage
    present = False

    def grant_for(self, graph_id: object) -> access.Grant:
        return access.draft_grant(self.user, graph_id)

    async def check_access(self) -> None:
        role = role_in(self.grant.graph)
        await super().check_access()
        if role_in(self.grant.graph) < min(role, MemberRole.EDITOR):
            raise PermissionDenied  # the page still offers edits, so it must be loaded anew
        await self.tell("edited", revision=self.grant.graph.revision)

    def take_notice(self, notice: Notice) -> None:
        if notice["type"] not in ("edited", "here", "gone"):
            super().take_notice(notice)
        elif notice.get("socket") != self.id:
            # Keyed, so that a socket that is behind gets only the latest of each.
            self.spawn(("told", notice.get("socket")), lambda: self.send(json.dumps(notice)))

    async def handle(self, message: Any) -> None:
        if isinstance(message, messages.Here):
            self._say_here(message.selection)
        else:
            await super().handle(message)

    def _say_here(self, selection: list[str]) -> None:
        notice: Present = {
            "type": "here",
            "socket": self.id,
            "user": self.user.pk,
            "name": self.user.username,
            "selection": [key[:KEY_CHARS] for key in selection[:SELECTION_SHOWN]],
            "hello": not self.present,
        }
        self.present = True
        pubsub.publish(pubsub.graph_topic(self.grant.graph.pk), notice)

    def let_go(self) -> None:
        if self.present:
            self.present = False
            pubsub.publish(pubsub.graph_topic(self.grant.graph.pk), {"type": "gone", "socket": self.id})
        super().let_go()
