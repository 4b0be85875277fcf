"""The commands that work on files: `scan` and `replay`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from companion.cli import options
from companion.core.errors import RefusalError
from companion.core.terminal import language, say, tell, text

if TYPE_CHECKING:
    from companion.core.referee import Referee


def print_match(referee: "Referee") -> None:
    from companion.core.report import report

    names, verdict = referee.header.players, report(referee, language())

    def listed(players: Sequence[int]) -> str:
        return text("terminal.and").join(names[player] for player in players)

    for number, one in enumerate(verdict["rounds"], 1):
        winners = one["winners"]
        ending = "won" if winners else "nobody" if winners == [] else "asked" if one["questions"] else "open"
        tell(f"round.{ending}", number=number, players=listed(winners or ()))
        for sentence in one["why"]:
            say(f"  {sentence}")
        for call in one["calls"]:
            tell("call" if call["confirmed"] else "call.unconfirmed", line=call["line"], text=call["text"])
    tell("score", scores=", ".join(f"{name} {score}" for name, score in zip(names, verdict["scores"], strict=True)))
    if verdict["winners"]:
        tell("match", players=listed(verdict["winners"]))


def scan(
    photos: list[Path],
    deck: options.Deck = None,
    as_json: options.Json = False,
    annotate: Annotated[Path | None, Option(help=text("help.annotate"))] = None,
    model: options.Model = None,
) -> None:
    from companion.decks.shelf import any_deck_files, locate, other_printings
    from vision.capture.photos import read_photo, write_picture
    from vision.cards.annotate import annotated
    from vision.cards.deck import load_deck
    from vision.cards.finder import Finder
    from vision.cards.naming import Sighting
    from vision.cards.reader import Reader, read_with_the_best

    finder = Finder(model)
    cards_of = load_deck(locate(deck), any_deck_files(locate(deck))) if deck else None
    readers = [Reader(finder, one) for one in (cards_of, *other_printings(cards_of))] if cards_of else []
    one_file = annotate is not None and len(photos) == 1 and bool(annotate.suffix) and not annotate.is_dir()
    if annotate and one_file and annotate.resolve() == photos[0].resolve():
        raise RefusalError("overwrites_the_photo")
    for path in photos:
        photo, scale = read_photo(path)
        found = (
            read_with_the_best(readers, photo)
            if readers
            else [Sighting(None, f.quad, f.confidence) for f in finder.find_in_photo(photo)]
        )
        found.sort(key=lambda one: (round(float(one.quad[:, 1].mean() / photo.shape[0] * 6)), one.quad[:, 0].mean()))
        cards = [
            {
                "corners": (one.quad.astype(float) * scale).round(1).tolist(),
                "card": one.card,
                "confidence": round(one.likeness, 3),
            }
            for one in found
        ]
        labels = [one.card or text("terminal.stranger" if readers else "terminal.card") for one in found]
        if as_json:
            print(json.dumps({"file": str(path), "cards": cards}))
        else:
            tell("found.one" if len(cards) == 1 else "found", path=path, count=len(cards))
            for one, label in zip(found, labels, strict=True):
                x, y = one.quad.mean(axis=0) * scale
                tell("found.at", card=label, x=round(x), y=round(y), share=f"{one.likeness:.0%}")
        if annotate:
            write_picture(
                annotate if one_file else annotate / f"{path.stem}-cards.jpg", annotated(photo, found, labels)
            )


def replay(records: list[Path], as_json: options.Json = False) -> None:
    from companion.core.record import read
    from companion.core.report import report
    from companion.games.catalog import start_referee

    for path in records:
        referee = read(path, start_referee)
        if as_json:
            print(json.dumps({"file": str(path), **report(referee)}))
        else:
            say(str(path))
            print_match(referee)
