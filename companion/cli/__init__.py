"""The `tablecop` command. Each command imports what it needs when it runs, so that all of them start quickly."""

import io
import os
import sys

# The matrices are tiny, and idle worker threads would spin on the core that the camera needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import typer

from companion.cli import decks, files, table, watch
from companion.cli.terminal import say
from vision.errors import InputError

app = typer.Typer(
    help="A camera referee for Love Letter and Happy Families.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (table.demo, table.play, watch.watch, files.scan, files.replay, decks.train, table.doctor):
    app.command()(command)
app.add_typer(decks.app, name="deck")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(app(standalone_mode=False))
    except InputError as error:
        cause = str(error)
    except BrokenPipeError:
        sys.exit(0)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        # Typer keeps the class of its usage errors private, and would draw them in a box of many lines.
        if not hasattr(error, "format_message"):
            raise
        cause = error.format_message() or "choose a command"
    say(f"tablecop: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(2)
