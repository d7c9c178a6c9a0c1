"""The HTTP client with which workers and the author's commands dial a site."""

import os
from typing import Any

import httpx

from protos.proxies import is_loopback
from workers.environment import CannotServe


class BadSetting(CannotServe):
    """The environment names a proxy or an authority that cannot be used."""


def open_client(base_url: str, *, proxy_may_read: bool, **options: Any) -> httpx.Client:
    """Loopback is dialled directly, and so is plain HTTP unless `proxy_may_read`."""
    url = httpx.URL(base_url)
    proxied = (proxy_may_read or url.scheme == "https") and not is_loopback(url.netloc.decode())
    authorities = httpx.create_ssl_context()
    if ca_file := os.environ.get("LADDER_CA_FILE"):
        try:
            # Besides the public ones: it may be there for a gateway's sake alone.
            authorities.load_verify_locations(ca_file)
        except OSError as error:
            raise BadSetting(f"Cannot use LADDER_CA_FILE, {ca_file}: {error}") from None
    try:
        return httpx.Client(base_url=url, verify=authorities, trust_env=proxied, **options)
    except (ImportError, ValueError, httpx.InvalidURL):
        # The error would show the proxy's address, which may hold a password.
        raise BadSetting(
            "Cannot use the proxy in http_proxy, https_proxy or all_proxy. Give http://HOST:PORT."
        ) from None
