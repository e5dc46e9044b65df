"""The HTTP client. OpenAI's library does the retrying, but takes no proxy and no header from the environment."""

import os
import ssl
from typing import Any

from ..errors import OonpError
from ..extras import import_extra
from .route import Route


def make_client(route: Route, *, retries: int, timeout: float) -> Any:
    """The client waits longer after each 429, 5xx or timeout, or as long as the server asks."""
    openai = import_extra("openai", extra="label")

    def set_headers(request: Any) -> None:
        # The library adds headers from several OPENAI_ variables. Starting afresh also covers any that it adds later.
        if not route.is_openai:
            request.headers.clear()
            request.headers.update(
                {
                    "Host": request.url.netloc.decode(),
                    "User-Agent": "spacy-oonp",
                    "Accept": "application/json",
                    "Content-Type": "application/json",
                    "Content-Length": str(len(request.read())),
                }
            )
        if route.key:
            request.headers["Authorization"] = f"Bearer {route.key}"

    has_own_certificates = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    try:
        http_client = openai.DefaultHttpxClient(
            follow_redirects=False,  # a redirect would send the texts elsewhere
            trust_env=False,
            proxy=route.proxy,
            verify=ssl.create_default_context() if has_own_certificates else True,
            event_hooks={"request": [set_headers], "response": [_skip_hopeless_retries]},
        )
    except (ImportError, ValueError):
        raise OonpError(f"Cannot reach {route}. Use an HTTP proxy, or add the server to NO_PROXY.") from None
    return openai.OpenAI(
        base_url=route.url, api_key=route.key or "none", max_retries=retries, timeout=timeout, http_client=http_client
    )


def _skip_hopeless_retries(response: Any) -> None:
    """An empty account has the same status as a busy server, but waiting does not help."""
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"
