from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.urls import path, re_path

from chat.sockets.base import Socket
from chat.sockets.editor import EditorSocket

sockets = AuthMiddlewareStack(
    URLRouter([path("ws/graphs/<uuid:graph_id>/", EditorSocket.as_asgi()), re_path("", Socket.as_asgi())])
)
