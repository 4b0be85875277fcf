"""Printing what users typed, or what their files hold."""

import unicodedata
from typing import TextIO

from companion.core.names import turns_text_around


def say(line: str, file: TextIO | None = None) -> None:
    """A terminal would obey control codes, so they are spelt out."""
    obeyed = {letter for letter in line if unicodedata.category(letter) == "Cc" or turns_text_around(letter)}
    print(line.translate({ord(letter): ascii(letter)[1:-1] for letter in obeyed}), file=file)
