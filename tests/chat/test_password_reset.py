from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.utils.http import urlsafe_base64_encode

from chat.sockets.base import NO_ACCESS
from graphs.infra.database import in_database
from tests.support.sockets import Tab


async def test_a_password_reset_closes_the_accounts_sockets(ada, cookie, stored):
    def reset():
        client, account = Client(), urlsafe_base64_encode(str(ada.pk).encode())
        form = client.get(f"/accounts/reset/{account}/{default_token_generator.make_token(ada)}/").url
        client.post(form, {"new_password1": "another-horse-7", "new_password2": "another-horse-7"})

    async with Tab((await in_database(stored)).get_absolute_url(), cookie) as tab:
        await tab.hear("edited")
        await in_database(ada.refresh_from_db)
        await in_database(reset)
        assert await tab.close_code() == NO_ACCESS
