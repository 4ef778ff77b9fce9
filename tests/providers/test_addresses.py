"""The rule as a pure function. Nothing here opens a socket."""

import pytest

from graphs.providers.addresses import ANYWHERE, Reach

PRIVATE_V4 = ["127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1"]
PRIVATE_V6 = ["::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1"]
NOT_HOSTS = ["224.0.0.1", "255.255.255.255", "ff02::1"]
WRAPPED = ["::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::10.0.0.1"]


@pytest.mark.parametrize("address", PRIVATE_V4 + PRIVATE_V6 + NOT_HOSTS + WRAPPED)
def test_what_is_not_public_is_refused(address):
    assert (Reach().allows(address), ANYWHERE.allows(address)) == (False, True)


@pytest.mark.parametrize("address", ["172.32.0.1", "11.0.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_what_is_public_is_allowed(address):
    assert Reach().allows(address)


def test_an_allowed_network_opens_only_itself():
    reach = Reach(("10.1.0.0/16", "fd00::/8"))
    assert all(map(reach.allows, ["10.1.2.3", "::ffff:10.1.2.3", "fd00::5"]))
    assert not any(map(reach.allows, ["10.2.0.1", "127.0.0.1", "fe80::1"]))
