"""The commands for decks and the model: `deck teach`, `deck list`, `deck print` and `train`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from companion.cli import options
from companion.core.errors import RefusalError
from companion.core.terminal import language as own_language
from companion.core.terminal import say, tell, text

if TYPE_CHECKING:
    from companion.decks.teaching import Layout
    from companion.games.catalog import Game
    from vision.cards.finder import Finder

app = typer.Typer(help=text("help.decks"), no_args_is_help=True)
_TUNING = {"epochs": 4, "scenes_per_epoch": 800, "learning_rate": 0.0002, "variety": 300}


class Turn(StrEnum):
    """In quarters, anticlockwise."""

    NONE = "none"
    LEFT = "left"
    OVER = "over"
    RIGHT = "right"


def _layout(finder: "Finder", game: "Game", path: Path, turn: Turn | None, is_named: bool) -> "Layout":
    from companion.decks.teaching import laid_out, turned

    layout = laid_out(finder, game, path)
    if layout.is_sideways and turn is None and not is_named:
        raise RefusalError("sideways", path=path)
    return turned(layout, list(Turn).index(turn or Turn.NONE))


@app.command(help=text("help.teach"))
def teach(
    name: str,
    game: Annotated[str, Option(help=text("help.game"))],
    photos: Annotated[list[Path] | None, Argument(help=text("help.photos"))] = None,
    rules: Annotated[str | None, Option(help=text("help.box"))] = None,
    out: Annotated[Path | None, Option(help=text("help.teach.out"))] = None,
    names: Annotated[str | None, Option(help=text("help.names"))] = None,
    turn: Annotated[Turn | None, Option(help=text("help.turn"), case_sensitive=False)] = None,
    camera: options.Camera = None,
    model: options.Model = None,
) -> None:
    from companion.cli.doctor import last_frames
    from companion.core.events import fold
    from companion.core.language import Speaker
    from companion.decks.shelf import new_deck_folder, save_deck
    from companion.decks.teaching import Layout, warnings
    from companion.games.catalog import game_named
    from companion.live.setup import Setup
    from vision.cards.finder import Finder
    from vision.cards.layout import cut_out, rows_of_cards

    chosen, folder, finder = game_named(game), new_deck_folder(name, out), Finder(model)
    box = rules and Setup(game=chosen.name, rules=rules).rules_header().rules
    if photos:
        layouts = [_layout(finder, chosen, path, turn, names is not None) for path in photos]
    else:
        layouts = [Layout(frame := last_frames(camera)[-1][0], rows_of_cards(finder, frame))]
    rows = [len(row) for layout in layouts for row in layout.rows]
    found = [cut_out(layout.picture, quad) for layout in layouts for row in layout.rows for quad in row]
    shape, labels = " + ".join(map(str, rows)) or "0", chosen.deck_shape.names_in_order(rows, box or "standard")
    if names is not None:
        labels = [
            None if (card := fold(part)) == "-" else chosen.deck_shape.aliases.get(card, card)
            for part in names.split(",")
        ]
    if len(labels) != len(found) or (names is None and None in labels):
        raise RefusalError("misfit", shape=shape)
    cards = [(label, picture) for picture, label in zip(found, labels, strict=True) if label]
    try:
        save_deck(folder, chosen, cards, box)
    except RefusalError as error:
        raise RefusalError("misfit.because", shape=shape, cause=error) from None
    tell("learned", cards=", ".join(card for card, _ in cards))
    for note in warnings(chosen, cards, box or "standard"):
        say(Speaker(own_language(), naming=chosen.boxes.get(box or "", "")).say(note))
    tell("saved", path=folder)


@app.command("list", help=text("help.list"))
def list_decks() -> None:
    from companion.decks.shelf import playable, shelf

    for name, folder in shelf().items():
        games = "; ".join(f"{game} ({', '.join(rule_sets)})" for game, rule_sets in playable(folder).items())
        say(f"{name}: {games or text('terminal.incomplete')}")


@app.command("print", help=text("help.print"))
def print_bundled(
    game: str,
    paper: Annotated[str, Option(help=text("help.paper"))] = "a4",
    out: Annotated[Path | None, Option(help=text("help.print.out"))] = None,
    language: Annotated[str | None, Option(help=text("help.language"))] = None,
    kit: Annotated[bool, Option("--kit", help=text("help.kit"))] = False,
) -> None:
    from companion.decks.printing import print_deck
    from companion.games.catalog import GAMES, game_named

    chosen = next((one for one in GAMES.values() if one.bundled_deck == game), None) or game_named(game)
    out = out or Path(f"{chosen.name}-{paper.lower()}.pdf")
    tell("printed", count=print_deck(chosen, paper, out, (language or own_language()).casefold(), kit), path=out)


def train(
    deck: Annotated[str | None, Option(help=text("help.train.deck"))] = None,
    out: Annotated[Path | None, Option(help=text("help.train.out"))] = None,
    recipe: Annotated[Path | None, Option(help=text("help.recipe"))] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    start: Annotated[Path | None, Option(help=text("help.start"))] = None,
) -> None:
    from companion.core.home import home
    from companion.decks.shelf import any_deck_files, locate
    from vision.assets import CHECKPOINT
    from vision.cards.deck import load_deck
    from vision.training.recipe import Recipe

    plan, own = Recipe.read(recipe), load_deck(locate(deck), any_deck_files(locate(deck))) if deck else None
    plan = replace(plan, **_TUNING) if own and not recipe else plan  # type: ignore[arg-type]
    plan = replace(plan, epochs=epochs or plan.epochs)
    out = out or home() / "models" / f"{own.folder.name if own else 'card-finder'}.onnx"
    if out.suffix != ".onnx":
        raise RefusalError("suffix", path=out, choices=".onnx")
    if start and not start.is_file():
        raise RefusalError("no_checkpoint", path=start)
    try:
        from vision.training import trainer
    except ImportError as error:
        raise RefusalError("no_trainer", name=error.name) from None
    for folder in plan.missing_folders():
        tell("train.missing", path=folder)
    out.parent.mkdir(parents=True, exist_ok=True)
    run = out.with_name(f"{out.stem}-run")
    exported = trainer.train(
        plan, run, start or (CHECKPOINT if own else None), own, lambda done: tell("train.done", share=f"{done:.0%}")
    )
    exported.with_suffix(".pt").replace(out.with_suffix(".pt"))
    exported.replace(out)
    tell("train.wrote", path=out)
