"""The `tablecop` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import io
import os
import sys
import traceback

# The matrices are tiny, and idle worker threads would spin on the core that the camera needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import typer

from companion.cli import decks, files, launcher, table, watch
from companion.core.errors import RefusalError
from companion.core.terminal import complain, text
from vision.errors import InputError

app = typer.Typer(help=text("help"), no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_COMMANDS = table.demo, table.play, launcher.launcher, watch.watch, files.scan, files.replay, decks.train, table.doctor
for command in _COMMANDS:
    app.command(help=text(f"help.{command.__name__}"))(command)
app.add_typer(decks.app, name="deck")


def _explained(error: Exception) -> InputError | None:
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError):
        return RefusalError("system", path=error.filename or "", cause=error)
    if isinstance(error, ImportError):
        # Windows says so in English whatever its language, and ONNX Runtime needs a library that it may lack.
        return RefusalError("no_runtime" if "DLL load failed" in str(error) else "broken_install", cause=error)
    # Typer keeps the class of its usage errors private, and would draw them in a box of many lines.
    if hasattr(error, "format_message"):
        return RefusalError("usage" if error.format_message() else "no_command", cause=error.format_message())
    return None


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app(standalone_mode=False))
    except BrokenPipeError:
        sys.exit(0)
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        if not (known := _explained(error)):
            traceback.print_exc()
        complain(known or RefusalError("fault"))
        sys.exit(2 if known else 1)
