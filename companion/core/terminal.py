"""Printing in this computer's language. What users typed, or their files hold, is printed as text."""

import ctypes
import locale
import os
import sys
import unicodedata
from typing import TextIO

from companion.core.errors import worded
from companion.core.language import choose, words
from companion.core.names import turns_text_around
from vision.errors import InputError


def language() -> str:
    """The settings are tried in gettext's order. Windows has none of them, and is asked."""
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if not setting and sys.platform == "win32":
        setting = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return choose(",".join(part.partition(".")[0].replace("_", "-") for part in setting.split(":")))


def text(key: str, **blanks: object) -> str:
    return words(language())[key].format_map(blanks)


def say(line: str, file: TextIO | None = None) -> None:
    """A terminal would obey control codes, so they are spelt out."""
    obeyed = {letter for letter in line if unicodedata.category(letter) == "Cc" or turns_text_around(letter)}
    print(line.translate({ord(letter): ascii(letter)[1:-1] for letter in obeyed}), file=file, flush=True)


def tell(key: str, **blanks: object) -> None:
    say(text(f"terminal.{key}", **blanks))


def cause(error: InputError) -> str:
    return " ".join(worded(error).said(language()).splitlines())


def complain(error: InputError) -> None:
    say(f"tablecop: {cause(error)}", file=sys.stderr)
