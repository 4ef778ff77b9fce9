from chat import access
from chat.sockets.chat import ChatSocket


class TeamSocket(ChatSocket):
    def door_for(self, graph_id: object) -> access.Door:
        return access.published_door(self.user, graph_id)


class PublicSocket(ChatSocket):
    needs_account = False

    def door_for(self, link: str) -> access.Door:
        return access.public_door(link, (self.scope.get("client") or [""])[0])
