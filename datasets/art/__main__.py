"""Redraws the bundled decks: `python -m datasets.art`, from a checkout, with the DejaVu fonts installed."""

from pathlib import Path

from datasets.art import animals, court

decks = Path(__file__).parents[1] / "decks"
court.draw(decks / "court")
animals.draw(decks / "animals")
