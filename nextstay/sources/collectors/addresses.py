"""Where a source may send a collector."""

import ipaddress
import socket

from httpx import URL

NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_same_site(configured: URL, url: URL) -> bool:
    """The same host and port. The one move allowed is from HTTP to HTTPS on their usual ports."""
    is_upgrade = (configured.scheme, configured.port, url.scheme, url.port) == ("http", None, "https", None)
    is_same_service = (configured.scheme, configured.port) == (url.scheme, url.port)
    return url.host == configured.host and (is_same_service or is_upgrade)


def is_public(address: str) -> bool:
    """Whether an IP address belongs to the open internet, however it is wrapped in IPv6."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in NAT64:
            return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
        if wrapped := ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(wrapped))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def public_address(url: URL) -> str | None:
    """An address of the URL's host, if all of them are public. Use it: a second lookup could differ."""
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError:
        return None
    addresses = [str(entry[4][0]) for entry in found]
    return addresses[0] if all(map(is_public, addresses)) else None
