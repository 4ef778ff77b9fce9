"""Which addresses an outbound request may reach."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Reach:
    """The public internet and the networks that the administrator allowed, or else anything."""

    networks: tuple[str, ...] = ()
    anywhere: bool = False

    def allows(self, host: str) -> bool:
        if self.anywhere:
            return True
        address = _unwrapped(ip_address(host.partition("%")[0]))
        site_local = isinstance(address, IPv6Address) and address.is_site_local
        public = address.is_global and not (address.is_multicast or address.is_reserved or site_local)
        return public or any(address in ip_network(network) for network in self.networks)


ANYWHERE = Reach(anywhere=True)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that stands for an IPv4 one is judged as that one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
