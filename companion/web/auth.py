"""Who may come in: phones that scanned the QR code or typed its short code, from our own pages only."""

import hashlib
import ipaddress
import secrets
import socket
import threading
import time
from collections import deque
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.core.errors import RefusalError
from companion.core.limits import MOST_BYTES
from companion.live import seating
from companion.live.session import Session
from companion.web.refusals import refused

MOST_PHOTO_BYTES = 40_000_000
_MOST_JSON_BYTES = 100_000
_UPLOADS = {
    "/api/hand/photo": MOST_PHOTO_BYTES,
    "/api/teaching/photos": MOST_PHOTO_BYTES,
    "/api/shelf": MOST_PHOTO_BYTES,
    "/api/shelf/picture": MOST_PHOTO_BYTES,
    "/api/matches": MOST_BYTES,
    "/api/hand/frame": 1_000_000,
    "/api/camera/frame": 4_000_000,
}
_TRIES_EACH, _TRIES_IN_ALL, _TRIES_SECONDS = 5, 20, 60
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


class Auth:
    def __init__(self, session: Session) -> None:
        self._session, self._lock = session, threading.Lock()
        # The key and the phones outlast a restart, so that a crash locks nobody out. The short code does not.
        self.key = session.snapshot.key
        self.code = f"{secrets.randbelow(10**6):06}"
        self._failures: deque[tuple[float, str]] = deque(maxlen=_TRIES_IN_ALL)
        self.cookie = f"tablecop-{_digest(self.key)[:8]}"
        """Cookies ignore the port, so each table names its own."""
        self.visitors: set[str] = set()

    def phone(self, token: str | None) -> str | None:
        return _digest(token) if token and _digest(token) in self._session.snapshot.phones else None

    def admit(self, secret: str, address: str) -> str:
        """A new phone's token, for the key or the short code."""
        with self._lock:
            if not secrets.compare_digest(_digest(secret), _digest(self.key)):
                recent = [who for at, who in self._failures if time.monotonic() - at < _TRIES_SECONDS]
                if len(recent) >= _TRIES_IN_ALL or recent.count(address) >= _TRIES_EACH:
                    raise RefusalError("tries", 429)
                if not secrets.compare_digest(_digest("".join(secret.split())), _digest(self.code)):
                    self._failures.append((time.monotonic(), address))
                    raise RefusalError("code", 403)
            token = secrets.token_urlsafe(24)
            self._session.change(seating.admit, _digest(token))
            return token


def _is_ours(host: str, also: str) -> bool:
    """A stranger's name for this computer is how DNS rebinding gets in; an address cannot be rebound."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        own = socket.gethostname().lower()
        return name in ("localhost", also.lower(), own, f"{own.split('.')[0]}.local") or bool(
            ipaddress.ip_address(name)
        )
    except ValueError:
        return False


class Guard:
    """Refuses other sites' requests and oversized ones before any route sees them."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, limit, received = Headers(scope=scope), _UPLOADS.get(scope["path"], _MOST_JSON_BYTES), 0
        host, declared = headers.get("host", ""), headers.get("content-length", "")
        too_large = RefusalError("too_large", 413, most=f"{limit / 1e6:g}")
        foreign = headers.get("origin", f"//{host}").split("//")[-1] != host
        foreign |= headers.get("sec-fetch-site", "none") not in ("none", "same-origin")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise too_large
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                MutableHeaders(scope=message).setdefault("Cache-Control", "no-cache")
            await send(message)

        app = self._app
        if not _is_ours(host, self._host):
            app = refused(HTTPConnection(scope), RefusalError("address"))
        elif foreign and (scope["method"] not in ("GET", "HEAD") or scope["path"].startswith("/api/")):
            app = refused(HTTPConnection(scope), RefusalError("foreign", 403))
        elif declared.isdecimal() and int(declared) > limit:
            app = refused(HTTPConnection(scope), too_large)
        await app(scope, counted, marked)
