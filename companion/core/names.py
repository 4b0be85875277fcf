"""Names as people type them, and when two spellings are one name."""

import unicodedata
from functools import lru_cache

from companion.core.errors import RefusalError

_TURNS_TEXT_AROUND = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Unicode has these as letters or symbols, yet they draw nothing."""
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'"))


def turns_text_around(letter: str) -> bool:
    return unicodedata.bidirectional(letter) in _TURNS_TEXT_AROUND


def _is_blank(letter: str) -> bool:
    return letter in _FILLERS or unicodedata.category(letter) in ("Cf", "Zs")


def tidy_name(typed: str) -> str:
    kept = "".join(letter for letter in typed if not turns_text_around(letter))
    visible = [at for at, letter in enumerate(kept) if not _is_blank(letter)]
    if all(unicodedata.category(kept[at]) == "Mn" for at in visible):
        raise RefusalError("blank_name")
    return unicodedata.normalize("NFC", kept[visible[0] : visible[-1] + 1]).strip()


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """The spelling in which people's names are compared. Keyboards differ in apostrophes, widths and spaces."""
    words = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold().split()
    return " ".join(filter(None, ("".join(letter for letter in word if not _is_blank(letter)) for word in words)))
