"""Sentences in the table's language. Each file in `languages/` is one language; English fills its gaps."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from companion.core.now import Phrase
from companion.core.verdict import Charge

_FOLDER = Path(__file__).parent / "languages"
_A_CARD = re.compile(r"\[((?:the|The|card)\.\w+)\]")
"""A sentence has `[the.guard]` for whatever the box calls that card. The key `kanai/the.guard` is one box's name."""


@cache
def languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.json"))


def choose(accepted: str) -> str:
    """The first language that we have in an Accept-Language header."""
    wanted = (part.split(";")[0].split("-")[0].strip().lower() for part in accepted.split(","))
    return next((code for code in wanted if code in languages()), "en")


@cache
def _written(language: str) -> dict[str, str]:
    own: dict[str, str] = json.loads((_FOLDER / f"{language}.json").read_text(encoding="utf-8-sig"))
    return own if language == "en" else _written("en") | own


@cache
def namings() -> list[str]:
    """Of the boxes that print other names on their cards."""
    return sorted({key.partition("/")[0] for key in _written("en") if "/" in key})


@cache
def words(language: str, naming: str = "") -> dict[str, str]:
    written = _written(language)
    said = {key: written.get(f"{naming}/{key}", text) for key, text in written.items() if "/" not in key}

    def name(found: re.Match[str]) -> str:
        text = said[found[1].lower()]
        return text[0].upper() + text[1:] if found[1][0].isupper() else text

    return {key: _A_CARD.sub(name, text) for key, text in said.items()}


@dataclass(frozen=True)
class Text:
    sentences: tuple[Phrase | Charge, ...]


class Speaker:
    def __init__(self, language: str = "en", players: Sequence[str] = (), naming: str = "") -> None:
        self._words, self._players = words(language, naming), players

    def card(self, card: str) -> str:
        if f"the.{card}" in self._words:
            return self._words[f"the.{card}"]
        family, _, member = card.partition("/")
        if not member:
            return card
        member = self._words.get(f"member.{member}", member)
        return self._words["the.member"].format(family=self._family(family), member=member)

    def _family(self, family: str) -> str:
        return self._words.get(f"surname.{family}", family.title())

    def _blank(self, name: str, value: Any) -> str:
        if name in ("player", "other"):
            return self._players[int(value)]
        if name in ("card", "twin", "before"):
            return self.card(value)
        return self._family(value) if name == "family" else str(value)

    def say(self, wording: Phrase | Charge | Text) -> str:
        if isinstance(wording, Text):
            return " ".join(map(self.say, wording.sentences))
        if isinstance(wording, Charge):
            return self._charge(wording)
        blanks = {name: self._blank(name, value) for name, value in wording.blanks.items()}
        return self._words[wording.key].format_map(blanks)

    def _charge(self, charge: Charge) -> str:
        reasons = [self.say(reason) for reason in charge.reasons]
        text = reasons[0] if len(reasons) == 1 else self._words["call.either"] + self._words["call.or"].join(reasons)
        return " ".join([text, *(self.say(Phrase("call.word", {"player": player})) for player in charge.on_their_word)])

    def json(self, value: object) -> str:
        """With every phrase in it put into words."""
        return json.dumps(value, default=self.say)
