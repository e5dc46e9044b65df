"""Where the requests go, and which key goes with them. Nothing in the environment changes that unannounced."""

import ipaddress
import os
import socket
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

from ..errors import OonpError

_OPENAI_HOST = "api.openai.com"
_OPENAI_KEY = "OPENAI_API_KEY"


@dataclass(frozen=True, kw_only=True)
class Route:
    url: str
    is_openai: bool
    key_variable: str | None
    key: str = field(repr=False)
    proxy: str | None = field(repr=False)  # its address may hold a password

    @classmethod
    def to(cls, url: str, key_variable: str | None) -> Self:
        """Without `key_variable`, OpenAI's own host gets OpenAI's usual key, and any other host gets no key."""
        parts = split_url(url := url.strip())
        host = (parts.hostname or "").rstrip(".")
        is_openai = parts.scheme == "https" and f".{host}".endswith(f".{_OPENAI_HOST}")
        key_variable = key_variable or (_OPENAI_KEY if is_openai else None)
        key = _read_key(key_variable) if key_variable else ""
        proxy = None if _is_this_machine(host) else _find_proxy(parts)
        return cls(url=url, is_openai=is_openai, key_variable=key_variable, key=key, proxy=proxy)

    def __str__(self) -> str:
        if not self.proxy:
            return self.url
        scheme, _, rest = self.proxy.partition("://")
        return f"{self.url} through the proxy {scheme}://{rest.rpartition('@')[2]}"


def split_url(url: str) -> SplitResult:
    """Refuses an address that is malformed or holds a secret."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    # A client may read an address with such characters differently, and so reach another host than the one checked.
    if not is_valid or not url.isprintable() or "\\" in url:
        raise OonpError("--url: give the server's address, such as http://127.0.0.1:8080/v1. There is no default.")
    if parts.username or parts.password or parts.query:
        raise OonpError("--url: give the address alone. Put a key in a variable, and name that with --key-variable.")
    return parts


def _read_key(variable: str) -> str:
    """No message repeats the name that the user gave, since a key is easily passed in its place."""
    named = variable if variable == _OPENAI_KEY else "The variable that --key-variable names"
    if not (key := os.environ.get(variable, "").strip()):
        raise OonpError(f"{named} is not set. Put the server's key in that environment variable.")
    if not (key.isascii() and key.isprintable()):
        raise OonpError(f"{named} holds a character that no key has, such as a line break. Set it again.")
    return key


def _is_this_machine(host: str) -> bool:
    if f".{host}".endswith(".localhost") or host == socket.gethostname().lower():
        return True
    try:
        # This reads every spelling of a numeric address, such as 127.1, and looks no name up.
        address = ipaddress.ip_address(socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)[0][4][0])
    except (OSError, ValueError):
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _find_proxy(parts: SplitResult) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
