"""Runs the scoreboard, and tells the room how to reach it."""

import asyncio
import gc
import io
import logging
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from types import FrameType

import segno
import uvicorn

from companion.core.terminal import tell, text
from companion.live.camera_loop import PHONE
from companion.live.session import Session
from companion.web.app import create_app
from companion.web.closing import closing_gently
from companion.web.network import certificate, has_certificate, is_this_computer, listen, public_name
from vision.capture.webcams import notice_changes
from vision.errors import InputError

_WAIT_FOR_A_PHONE, _CHECK_AWAKE = 45, 5
_SHOW_IS_OVER = 90
"""Seconds without a word from a big screen, whose page speaks every 20."""


def _print_code(link: str) -> None:
    print(link)
    # Half blocks make a smaller code, but only Unicode has them. Reversed spaces work in any encoding.
    segno.make(link).terminal(drawn := io.StringIO(), compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    print(drawn.getvalue(), flush=True)


class _Server(uvicorn.Server):
    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # With Windows' usual loop, one phone that hangs up during accept closes the listening socket.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(sockets))


class Scoreboard(_Server):
    def __init__(self, session: Session, host: str, listening: socket.socket) -> None:
        self._session, self._host, self._socket, self._name = session, host, listening, public_name(host)
        self._port, self._secure, self._starting = listening.getsockname()[1], "", threading.Lock()
        self.app = create_app(session, f"http://{self._name}:{self._port}", self._secure_address, host)
        self.link = f"{self.app.state.address}/?key={self.app.state.auth.key}"
        self._stopped = threading.Event()
        super().__init__(self._config())

    def _config(self, certificate_file: str | None = None) -> uvicorn.Config:
        return uvicorn.Config(
            self.app, log_level="error", ws="none", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=1,
            ssl_certfile=certificate_file,
        )  # fmt: skip

    def _secure_address(self) -> str:
        """Browsers give their camera only to HTTPS pages, so the same pages are served a second time."""
        with self._starting:
            if not self._secure:
                try:
                    secure = listen(self._host, min(self._port + 1, 65535))
                except InputError:
                    secure = listen(self._host, 0)
                server = _Server(self._config(str(certificate(self._session.folder, self._name))))
                threading.Thread(target=server.run, args=([secure],), daemon=True).start()
                self._secure = f"https://{self._name}:{secure.getsockname()[1]}"
        return self._secure

    async def on_tick(self, counter: int) -> bool:
        """Ten times a second, on the main thread."""
        notice_changes()
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.app.state.closing = True
        for wake in list(self._session.listeners):
            wake()
        super().handle_exit(sig, frame)

    def _wakefulness(self) -> str | None:
        """Which of wakepy's modes is needed."""
        if time.monotonic() - self.app.state.on_show_at < _SHOW_IS_OVER:
            return "presenting"
        return "running" if self._session.snapshot.playing else None

    def _keep_awake(self) -> None:
        from wakepy import keep

        logging.getLogger("wakepy").setLevel(logging.CRITICAL)
        while not self._stopped.wait(_CHECK_AWAKE):
            if mode := self._wakefulness():
                with getattr(keep, mode)(on_fail="pass"):
                    while self._wakefulness() == mode and not self._stopped.wait(_CHECK_AWAKE):
                        continue

    def _keep_time(self) -> None:
        while not self._stopped.wait(0.5):
            self._session.tick()

    def _miss_the_phones(self) -> None:
        if not self._stopped.wait(_WAIT_FOR_A_PHONE) and all(map(is_this_computer, list(self.app.state.auth.visitors))):
            tell("no_phone", causes=text("invite.causes"))

    def serve_table(self, browser: bool) -> None:
        if has_certificate(self._session.folder):  # Phones that lend their cameras are waiting at that address.
            self._secure_address()
        tell("scoreboard")
        _print_code(self.link)
        tell("short_code", code=self.app.state.auth.code)
        if self._session.camera.name == PHONE:
            print()
            tell("camera_phone", warning=text("camera.warning"))
            _print_code(f"{self._secure_address()}/camera?key={self.app.state.auth.key}")
        threading.Thread(target=self._keep_time, daemon=True).start()
        if not self._session.demo:
            threading.Thread(target=self._keep_awake, daemon=True).start()
            threading.Thread(target=self._miss_the_phones, daemon=True).start()
        # With no screen, Python would start a text browser in this terminal.
        if browser and (sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            page = self.link + ("" if self._session.demo else "#invite")
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        gc.freeze()  # Or a full collection, going through all that was imported, holds every phone up.
        try:
            with suppress(KeyboardInterrupt), closing_gently(self.handle_exit, self._session.camera.close):
                self.run([self._socket])
        finally:
            self._stopped.set()
            self._session.camera.close()
