"""Draws the bundled decks, print kits and icons again: python -m datasets.art (needs the DejaVu fonts)."""

from pathlib import Path

from companion.core.language import languages, words
from datasets.art import animals, court
from datasets.art.pen import INK, WHITE, Pen

DATASETS = Path(__file__).parents[1]
STATIC = DATASETS.parent / "companion/web/static"


def rule_sheet(game: str, said: dict[str, str], path: Path) -> None:
    pen = Pen(WHITE)
    pen.text(50, 12, said[f"game.{game}"], 6.5)
    lines = [*said[f"rules.{game}"].split("\n"), said[f"kit.{game}"]]
    y = 22.0
    for line in lines:
        y += 3.5 + pen.paragraph(8, y, line, 2.9, 84, INK, top_left=True)
    pen.save(path, (1500, 2100))


for language in languages():
    said, kit = words(language), DATASETS / "kits" / language
    decks = DATASETS / "decks" if language == "en" else kit
    court.draw(decks / "court", said)
    animals.draw(decks / "animals", said)
    court.draw_extras(kit / "love-letter", said)
    for name in ("love-letter", "happy-families"):
        rule_sheet(name, said, kit / name / "rules.png")
animals.draw_avatars(STATIC / "avatars")
icon = Pen("#5c1228")
icon.oval(50, 70, 34, 34, court.GILT, 0)
icon.heart(50, 68, 20, court.WAX)
icon.square(512).save(STATIC / "icon.png", optimize=True)
