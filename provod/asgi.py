import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "provod.settings")
pages = get_asgi_application()

# These import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter  # noqa: E402

from chat.api.routing import with_api  # noqa: E402
from chat.sockets.routing import sockets  # noqa: E402
from provod.static_files import with_static_files  # noqa: E402

application = ProtocolTypeRouter({"http": with_api(with_static_files(pages)), "websocket": sockets})
