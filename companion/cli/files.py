"""The commands that work on files: `scan` and `replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from companion.cli import options
from companion.cli.terminal import say
from vision.errors import InputError

if TYPE_CHECKING:
    from companion.core.referee import Referee


def print_match(referee: "Referee") -> None:
    from companion.core.report import report

    names, verdict = referee.header.players, report(referee)
    for number, one in enumerate(verdict["rounds"], 1):
        won = " and ".join(names[player] for player in one["winners"] or ()) or "nobody"
        open_ending = "the table must say who won" if one["questions"] else "not finished"
        say(f"Round {number}: {open_ending if one['winners'] is None else f'{won} won'}")
        for sentence in one["why"]:
            say(f"  {sentence}")
        for call in one["calls"]:
            say(f"  Line {call['line']}{'' if call['confirmed'] else ' (if the record is right)'}: {call['text']}")
    say("Score: " + ", ".join(f"{name} {score}" for name, score in zip(names, verdict["scores"], strict=True)))
    if verdict["winners"]:
        say(f"The match goes to {' and '.join(names[player] for player in verdict['winners'])}.")


def scan(
    photos: list[Path],
    deck: options.Deck = None,
    as_json: options.Json = False,
    annotate: Annotated[Path | None, Option(help="Write the marked photo to this file, or all to this folder.")] = None,
    model: options.Model = None,
) -> None:
    """Find the cards in photos, and name them if given a deck."""
    from companion.decks.shelf import any_deck_files, locate
    from vision.capture.photos import read_photo, write_picture
    from vision.cards.annotate import annotated
    from vision.cards.deck import load_deck
    from vision.cards.finder import Finder
    from vision.cards.naming import Sighting
    from vision.cards.reader import Reader

    finder = Finder(model)
    reader = Reader(finder, load_deck(locate(deck), any_deck_files(locate(deck)))) if deck else None
    one_file = annotate is not None and len(photos) == 1 and bool(annotate.suffix) and not annotate.is_dir()
    if annotate and one_file and annotate.resolve() == photos[0].resolve():
        raise InputError("--annotate would overwrite the photo; give another name")
    for path in photos:
        photo, scale = read_photo(path)
        found = (
            reader.suited_to(photo).read_photo(photo)
            if reader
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
        labels = [one.card or ("not from this deck" if reader else "card") for one in found]
        if as_json:
            print(json.dumps({"file": str(path), "cards": cards}))
        else:
            say(f"{path}: {len(cards)} card{'s' * (len(cards) != 1)}")
            for one, label in zip(found, labels, strict=True):
                x, y = one.quad.mean(axis=0) * scale
                say(f"  {label} at {x:.0f}, {y:.0f} ({one.likeness:.0%})")
        if annotate:
            write_picture(
                annotate if one_file else annotate / f"{path.stem}-cards.jpg", annotated(photo, found, labels)
            )


def replay(records: list[Path], as_json: options.Json = False) -> None:
    """Score and referee game records."""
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
