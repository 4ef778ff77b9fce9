from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.urls import path, re_path

from chat.sockets.base import Socket
from chat.sockets.editor import EditorSocket
from chat.sockets.published import PublicSocket, TeamSocket

urlpatterns = [
    path("ws/graphs/<uuid:graph_id>/", EditorSocket.as_asgi()),
    path("ws/graphs/<uuid:graph_id>/chat/", TeamSocket.as_asgi()),
    path("ws/chat/<slug:link>/", PublicSocket.as_asgi()),
]
sockets = CookieMiddleware(URLRouter([*urlpatterns, re_path("", Socket.as_asgi())]))
