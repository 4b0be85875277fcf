"""A closed terminal ends the program without unwinding it, and the webcam would stay locked for the next one."""

import ctypes
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_CTRL_CLOSE_EVENT = 2
"""Windows' events from here on are the window closing, logging off and shutting down."""


@contextmanager
def closing_gently(stop: Callable[[int, FrameType | None], None], tidy_up: Callable[[], None]) -> Iterator[None]:
    """`stop` asks the server to end. Windows waits only for its handler, so there that has to `tidy_up` itself."""
    with ExitStack() as stack:
        for number in (getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                stack.callback(signal.signal, number, signal.signal(number, stop))
        if sys.platform == "win32":

            def on_close(event: int) -> bool:
                if event >= _CTRL_CLOSE_EVENT:
                    tidy_up()
                return False

            handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_close)
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
            stack.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)
        yield
