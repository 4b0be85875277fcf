"""A shortcut that starts `play` with a double click. Its window shows the QR code, and closing it stops the table."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path, user_desktop_path
from typer import Option

from companion.core.home import home
from companion.core.terminal import tell, text

_ICON = Path(__file__).parents[1] / "web/static/icon.png"


def _shell_script() -> str:
    """It waits after a failure, or the window would close on the message."""
    folder = f"TABLECOP_HOME={shlex.quote(str(home().resolve()))} " if os.environ.get("TABLECOP_HOME") else ""
    wait = f"{{ echo {shlex.quote(text('terminal.launcher.wait'))}; read -r _; }}"
    return f"#!/bin/sh\n{folder}{shlex.quote(sys.executable)} -P -m companion play || {wait}\n"


def _batch_file() -> str:
    python, folder = (path.replace("%", "%%") for path in (sys.executable, str(home().resolve())))
    setting = [f'set "TABLECOP_HOME={folder}"'] if os.environ.get("TABLECOP_HOME") else []
    # Without the code page, an accent in the user's name would break the path.
    return "\r\n".join(["@echo off", "chcp 65001 >nul", *setting, f'"{python}" -P -m companion play || pause', ""])


def _desktop_entry(script: Path) -> str:
    # The specification escapes twice: once for the quotes, and once as for any string.
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(script)).replace("\\", "\\\\").replace("%", "%%")
    lines = ["[Desktop Entry]", "Type=Application", "Name=tablecop", f"Comment={text('help')}", f'Exec=sh "{quoted}"']
    return "\n".join([*lines, f"Icon={_ICON}", "Terminal=true", "Categories=Game;CardGame;", ""])


def _files() -> dict[Path, str]:
    """The last is the one to open."""
    desktop = user_desktop_path()
    if sys.platform == "win32":
        return {desktop / "tablecop.cmd": _batch_file()}
    if sys.platform == "darwin":
        # Terminal opens it, and has the permission for the camera already.
        return {desktop / "tablecop.command": _shell_script()}
    script, places = home().resolve() / "launch.sh", [user_data_path() / "applications", *[desktop] * desktop.is_dir()]
    return {script: _shell_script()} | {place / "tablecop.desktop": _desktop_entry(script) for place in places}


def launcher(remove: Annotated[bool, Option("--remove", help=text("help.launcher.remove"))] = False) -> None:
    files = _files()
    if remove and not any(path.exists() for path in files):
        tell("launcher.none")
        return
    for path, content in files.items():
        if remove:
            path.unlink(missing_ok=True)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8", newline="")
        path.chmod(0o755)
    tell("launcher.removed" if remove else "launcher.added", path=list(files)[-1])
