from chat import access
from chat.sockets.chat import ChatSocket


class TeamSocket(ChatSocket):
    def grant_for(self, graph_id: object) -> access.Grant:
        return access.published_grant(self.user, graph_id)


class PublicSocket(ChatSocket):
    needs_account = False

    def grant_for(self, link: str) -> access.Grant:
        return access.public_grant(link, (self.scope.get("client") or [""])[0])
