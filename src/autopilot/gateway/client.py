"""Calls a gateway's routes."""

import json
import urllib.error
import urllib.request
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from autopilot.errors import InputError
from autopilot.gateway.setup import Refusal

# The statuses that are about the candidate or the moment, and not about the caller or the gateway.
_REFUSALS = (400, 404, 413, 429)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to another address."""

    def redirect_request(self, *_: Any) -> None:
        return None


class GatewayClient:
    def __init__(self, url: str, token: str) -> None:
        self.url, self._token = url.rstrip("/"), token.strip()
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError(f"--gateway {url}: expected a URL that starts with http:// or https://")
        if not (self._token.isascii() and self._token.isprintable()):
            raise InputError("the token has characters that no token has. Issue one with `autopilot preflight token`")
        proxies: dict[str, str] | None = {} if parts.hostname in ("127.0.0.1", "::1", "localhost") else None
        self._opener = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler(proxies))

    def call(self, path: str, body: dict[str, Any] | None = None, *, timeout: float) -> Any:
        """Raises `Refusal` if the gateway turns the request down, and `InputError` if it cannot be used at all."""
        data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            with self._opener.open(urllib.request.Request(self.url + path, data, headers), timeout=timeout) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            status, message = error.code, _message(error)
        except (OSError, HTTPException) as error:
            raise InputError(f"{self.url}: cannot reach the gateway: {getattr(error, 'reason', error)}") from None
        except ValueError:
            raise InputError(f"{self.url}: the answer is not JSON, so this is not a gateway") from None
        if status in (401, 403):
            raise InputError(f"{self.url}: the gateway rejects the token ({status}): {message}")
        if status in _REFUSALS and message:
            raise Refusal(HTTPStatus(status), message)
        raise InputError(f"{self.url}: {path} answered {status} {message}".rstrip())


def _message(error: urllib.error.HTTPError) -> str:
    try:
        return str(json.load(error)["error"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
