import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from graphs.models import AllowedNetwork, LocalMcpServer
from graphs.models.connections import common_reach
from graphs.nodes.support.services import StdioServer
from tests.support.server import PASSWORD


def add(client, kind, **fields):
    posted = {f"{kind}-{name}": value for name, value in fields.items()}
    return client.post(reverse("administration"), {"add": kind, **posted}, follow=True).text


def test_others_find_no_such_pages(signed_in, ada):
    urls = [
        reverse("administration"),
        reverse("administration_account", args=[ada.pk]),
        reverse("administration_remove", args=["network", 1]),
    ]
    assert {signed_in.post(url, {"turn_on": "is_superuser"}).status_code for url in urls} == {404}


def test_a_network_is_allowed_until_it_is_removed(admin_client):
    assert "10.1.0.0/16" in add(admin_client, "network", network=" 10.1.2.3/16 ")
    assert "already exists" in add(admin_client, "network", network="10.1.0.0/16")
    assert "Give an address" in add(admin_client, "network", network="intranet")
    assert (common_reach().allows("10.1.9.9"), common_reach().allows("10.2.0.1")) == (True, False)
    admin_client.post(reverse("administration_remove", args=["network", AllowedNetwork.objects.get().pk]))
    assert not common_reach().allows("10.1.9.9")


def test_a_local_servers_environment_is_sealed(admin_client):
    page = add(admin_client, "server", name="files", command='serve "my files"', environment="\r\nKEY = marker=1\r\n")
    assert "marker" not in page + str(list(LocalMcpServer.objects.values()))
    assert LocalMcpServer.objects.get().resolve() == StdioServer(["serve", "my files"], {"KEY": "marker=1"})


@pytest.mark.parametrize(("fields", "error"), [({"command": 'a "b'}, "not closed"), ({"environment": "A"}, "NAME=")])
def test_a_faulty_server_is_not_stored(admin_client, fields, error):
    assert error in add(admin_client, "server", **{"name": "files", "command": "serve"} | fields)
    assert not LocalMcpServer.objects.exists()


def test_an_account_is_added_given_a_password_promoted_and_disabled(admin_client):
    add(admin_client, "account", username="Борис", password1=PASSWORD, password2=PASSWORD)
    url, boris = reverse("administration_account", args=[User.objects.get(username="Борис").pk]), Client()
    admin_client.post(url, {"new_password1": "another-horse-7", "new_password2": "another-horse-7"})
    assert boris.login(username="Борис", password="another-horse-7")
    assert boris.get(reverse("administration")).status_code == 404
    admin_client.post(url, {"turn_on": "is_superuser"})
    assert boris.get(reverse("administration")).status_code == 200
    admin_client.post(url, {"turn_off": "is_active"})
    assert boris.get(reverse("administration")).url.startswith(reverse("login"))


def test_administrators_cannot_lock_themselves_out(admin_client, admin_user):
    url = reverse("administration_account", args=[admin_user.pk])
    assert admin_client.post(url, {"turn_off": "is_active"}).status_code == 404
