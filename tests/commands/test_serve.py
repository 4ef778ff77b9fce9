import re
import socket
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from django.core.management import CommandError, call_command


def has_setup_form(url):
    try:
        return 'name="username"' in urlopen(url, timeout=60).read().decode()
    except HTTPError:
        return False


def test_setup_needs_the_printed_link_once_others_can_connect_and_the_key_is_kept(installation):
    first = installation.serve()
    assert has_setup_form(f"{first.url}/setup/") and "token" not in first.log.read_text()
    key = (key_file := installation.folder / "secret_key").read_text()
    assert key_file.stat().st_mode & 0o077 == 0
    first.terminate()
    assert first.wait(60) == 0

    installation.environment["PROVOD_ALLOWED_HOSTS"] = "provod.example.test"
    second = installation.serve()
    link = re.search(r"\S+/setup/\?token=\S+", second.log.read_text())[0]
    assert [has_setup_form(url) for url in (f"{second.url}/setup/", link + "x", link)] == [False, False, True]
    assert key_file.read_text() == key


def test_a_taken_port_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="another --port"):
        call_command("serve", port=taken.getsockname()[1])
