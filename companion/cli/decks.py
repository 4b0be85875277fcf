"""The commands for decks and the model: `deck teach`, `deck list`, `deck print` and `train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from companion.cli import options
from companion.cli.terminal import say
from vision.errors import InputError

app = typer.Typer(help="Teach, list and print decks.", no_args_is_help=True)
_TUNING = {"epochs": 4, "scenes_per_epoch": 800, "learning_rate": 0.0002, "variety": 300}


@app.command()
def teach(
    name: str,
    game: Annotated[str, Option(help="love-letter or happy-families.")],
    photos: Annotated[
        list[Path] | None, Argument(help="Cards face up in reading order; without any, the camera.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write the deck to this folder.")] = None,
    names: Annotated[str | None, Option(help="Each card's name in reading order, with - to leave one out.")] = None,
    camera: options.Camera = None,
    model: options.Model = None,
) -> None:
    """Learn a deck from photos, or from the camera."""
    from companion.cli.doctor import last_frames
    from companion.core.events import fold
    from companion.core.language import Speaker
    from companion.decks.shelf import new_deck_folder, save_deck
    from companion.decks.teaching import name_in_order, warnings
    from companion.games.catalog import game_named
    from vision.capture.photos import read_photo
    from vision.cards.finder import Finder
    from vision.cards.layout import cut_out, rows_of_cards

    chosen, folder, finder = game_named(game), new_deck_folder(name, out), Finder(model)
    pictures = [read_photo(path)[0] for path in photos] if photos else [last_frames(camera)[-1][0]]
    rows = [rows_of_cards(finder, picture) for picture in pictures]
    found = name_in_order(chosen, rows)
    shape = " + ".join(str(len(row)) for photo in rows for row in photo) or "0"
    labels = [one.card for one in found]
    if names is not None:
        labels = [
            None if (card := fold(part)) == "-" else chosen.deck_shape.aliases.get(card, card)
            for part in names.split(",")
        ]
    remedy = "lay them in rows with a finger's gap, give --names, or teach on the page, where you can fix each card"
    if len(labels) != len(found) or (names is None and None in labels):
        raise InputError(f"found {shape} cards, which does not fit the names; {remedy}")
    cards = [(label, cut_out(pictures[one.photo], one.quad)) for one, label in zip(found, labels, strict=True) if label]
    try:
        save_deck(folder, chosen, cards)
    except InputError as error:
        raise InputError(f"found {shape} cards, and {str(error).split(';')[0]}; {remedy}") from None
    say(f"Learned {', '.join(card for card, _ in cards)}.")
    for note in warnings(cards):
        say(Speaker().say(note))
    say(f"Saved in {folder}.")


@app.command("list")
def list_decks() -> None:
    """List the bundled and taught decks."""
    from companion.decks.shelf import playable, shelf

    for name, folder in shelf().items():
        games = "; ".join(f"{game} ({', '.join(rule_sets)})" for game, rule_sets in playable(folder).items())
        say(f"{name}: {games or 'not complete for any game'}")


@app.command("print")
def print_bundled(
    game: str,
    paper: Annotated[str, Option(help="a4 or letter.")] = "a4",
    out: Annotated[Path | None, Option(help="The PDF to write.")] = None,
    language: Annotated[str, Option(help="en or it.")] = "en",
    kit: Annotated[bool, Option("--kit", help="Add the rules, and any reference cards and hearts.")] = False,
) -> None:
    """Write a game's bundled deck as a PDF at true size."""
    from companion.decks.printing import print_deck
    from companion.games.catalog import GAMES, game_named

    chosen = next((one for one in GAMES.values() if one.bundled_deck == game), None) or game_named(game)
    out = out or Path(f"{chosen.name}-{paper.lower()}.pdf")
    count = print_deck(chosen, paper, out, language.casefold(), kit)
    say(f"Wrote {count} cards to {out}. Print at 100%, on both sides.")


def train(
    deck: Annotated[str | None, Option(help="Tune the shipped model to this deck, in a few minutes.")] = None,
    out: Annotated[Path | None, Option(help="The .onnx file to write.")] = None,
    recipe: Annotated[Path | None, Option(help="A recipe like datasets/recipe.toml.")] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    start: Annotated[
        Path | None, Option(help="Carry on from this checkpoint, such as a stopped run's last.pt.")
    ] = None,
) -> None:
    """Train the card finder, or tune it to one deck. Needs the train extra."""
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
        raise InputError(f"--out must end in .onnx, unlike {out}")
    if start and not start.is_file():
        raise InputError(f"there is no checkpoint {start}")
    try:
        from vision.training import trainer
    except ImportError as error:
        raise InputError(f'training needs {error.name}; in the checkout, run: pip install ".[train]"') from None
    for folder in plan.missing_folders():
        say(f"{folder} is missing, so plain shapes stand in for its pictures.")
    out.parent.mkdir(parents=True, exist_ok=True)
    run = out.with_name(f"{out.stem}-run")
    exported = trainer.train(
        plan, run, start or (CHECKPOINT if own else None), own, lambda done: say(f"{done:.0%} done")
    )
    exported.with_suffix(".pt").replace(out.with_suffix(".pt"))
    exported.replace(out)
    say(f"Wrote {out}. Play with it: tablecop play --model {out}")
