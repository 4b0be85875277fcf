"""The bundled Happy Families deck: seven animal families. Both edges say who a card is, so a fan can be read."""

from collections.abc import Mapping
from pathlib import Path

from datasets.art.pen import GOLD, INK, PAPER, WHITE, Pen

PINK = "#f4a6b0"
# Fur, then the family's colour and its tint.
FAMILIES = {
    "bear": ("#9c6640", "#2e7d4f", "#cdebd3"),
    "cat": ("#9aa0a8", "#7b3fa0", "#e6d5f2"),
    "fox": ("#ee7f2d", "#1f6fb2", "#cfe6f8"),
    "frog": ("#72bd4c", "#c2306b", "#fbd6e5"),
    "owl": ("#b98d5a", "#29335c", "#d3d8ee"),
    "pig": ("#f7b6c0", "#0d8585", "#c9eeea"),
    "rabbit": ("#f5f0e6", "#c9480e", "#fde0c2"),
}
MEMBERS = ("grandfather", "grandmother", "father", "mother", "son", "daughter")


def _head(pen: Pen, animal: str) -> None:
    fur = FAMILIES[animal][0]
    for side in (-1, 1):
        if animal == "bear":
            pen.oval(side * 15, -14, 7, 7, fur)
        elif animal == "rabbit":
            pen.oval(side * 11, -24, 5.5, 15, fur)
            pen.oval(side * 11, -24, 2.3, 10, PINK, 0)
        elif animal == "frog":
            pen.oval(side * 13, -13, 8, 8, fur)
        else:
            tip = {"fox": (19, -30), "cat": (18, -25), "owl": (23, -21), "pig": (23, -17)}[animal]
            pen.shape([(side * 19, -4), (side * tip[0], tip[1]), (side * 5, -16)], fur)
    pen.oval(0, 0, 21, 18, fur)
    for side in (-1, 1):
        if animal == "fox":
            pen.oval(side * 8, 9, 8.5, 6, WHITE, 0)
        if animal in ("owl", "frog"):
            pen.oval(side * 8.5, -2, 7 if animal == "owl" else 5, 7 if animal == "owl" else 5, WHITE, 0.6)
        if animal in ("cat", "rabbit"):
            for y in (4, 9):
                pen.line([(side * 11, 6), (side * 25, y)], width=0.6)
        pen.oval(side * 8.5, -2, 2, 2.6, INK, 0)
    if animal == "owl":
        pen.shape([(-3.5, 4), (3.5, 4), (0, 12)], GOLD)
        return
    if animal == "bear":
        pen.oval(0, 8, 8.5, 7, "#e8c9a0", 0)
    pen.smile(0, 8, 11 if animal == "frog" else 5, 5)
    if animal == "pig":
        pen.oval(0, 5, 6.5, 4.5, "#ee8fa0")
        for side in (-1, 1):
            pen.oval(side * 2.3, 5, 0.9, 1.5, INK, 0)
    elif animal != "frog":
        pen.oval(0, 5, 2.8, 2, "#d9667a" if animal == "rabbit" else INK, 0)


def _relative(pen: Pen, animal: str, member: str) -> None:
    clothes = ("#6d6a63", "#b79bd4", "#f8f8f8", "#e04545", "#f7c531", "#49b6e0")[MEMBERS.index(member)]
    pen.dome(0, 50, 25, 37, clothes)
    _head(pen, animal)
    if member.startswith("grand"):
        for side in (-1, 1):
            pen.oval(side * 8.5, -2, 7, 7, None, 1.2)
    if member == "grandfather":
        pen.shape([(-10, 14), (10, 14), (6, 27), (0, 32), (-6, 27)], WHITE)
        pen.line([(-14, 30), (-16, 25), (-21, 25), (-23, 30), (-23, 50)], "#7a4a21", 2.6)
    elif member == "grandmother":
        for x, y in ((0, -24), (-9, -16), (9, -16), (0, -17)):
            pen.oval(x, y, 7, 5.5, "#e9e9ef")
        for x in range(-12, 13, 4):
            pen.oval(x, 28 - x * x / 18, 2.1, 2.1, WHITE, 0.5)
    elif member == "father":
        pen.box((-9, -31), (9, -15), INK, 2)
        pen.oval(0, -15, 15, 2.6, INK)
        pen.shape([(-3, 19), (3, 19), (2, 24), (5, 41), (0, 47), (-5, 41), (-2, 24)], "#1f6fb2")
    elif member == "mother":
        pen.dome(0, -15, 11, 11, GOLD)
        pen.oval(0, -14, 24, 3.6, GOLD)
        for x, y in ((-10, 30), (9, 28), (0, 38), (-14, 43), (14, 42)):
            pen.oval(x, y, 2.6, 2.6, WHITE, 0)
    elif member == "son":
        pen.dome(0, -11, 14, 12, "#d8342c")
        pen.oval(14, -11, 11, 2.4, "#d8342c")
        pen.oval(-22, 39, 11, 11, WHITE)
        pen.oval(-22, 39, 4, 4, INK)
    else:
        for side in (-1, 1):
            pen.shape([(0, -18), (side * 12, -25), (side * 12, -11)], "#e0418a")
        pen.line([(20, 36), (25, -26)], width=0.6)
        pen.oval(25, -36, 9, 11, "#e0418a")


def _card(animal: str, member: str, words: Mapping[str, str]) -> Pen:
    _, colour, tint = FAMILIES[animal]
    pen, rank = Pen(WHITE), MEMBERS.index(member)
    pen.box((3, 3), (97, 137), colour, 4, 0)
    pen.box((19, 24), (81, 118), tint, 4)
    child = member in ("son", "daughter")
    with pen.at(50, 77 if child else 67, 0.8 if child else 1):
        _relative(pen, animal, member)
    pen.text(50, 13.5, words[f"surname.{animal}"], 11, WHITE)
    pen.text(50, 127.5, words[f"member.{member}"].title(), 8, WHITE)
    for x in (11, 89):
        with pen.at(x, 15, 0.3):
            _head(pen, animal)
        for place in range(len(MEMBERS)):
            own = place == rank
            pen.oval(x, 33 + 15.4 * place, 6.8 if own else 2.2, 6.8 if own else 2.2, WHITE if own else tint, 0)
        pen.text(x, 33.3 + 15.4 * rank, str(rank + 1), 10)
    return pen


def draw_avatars(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for number, animal in enumerate(FAMILIES):
        with (pen := Pen(WHITE)).at(50, 80, 1.45):
            _head(pen, animal)
        pen.square(160).quantize(48).save(folder / f"{number}.png", optimize=True)


def draw(folder: Path, words: Mapping[str, str]) -> None:
    for animal in FAMILIES:
        for member in MEMBERS:
            _card(animal, member, words).save(folder / animal / f"{member}.png")
    back = Pen(WHITE)
    back.box((3, 3), (97, 137), "#1d4e6b", 4, 0)
    for row in range(9):
        for column in range(6 - row % 2):
            back.oval(12.5 + 15 * column + 7.5 * (row % 2), 12 + 14.5 * row, 2.4, 2.4, "#4f8fb0", 0)
    back.box((28, 66), (72, 100), PAPER)
    back.shape([(20, 67), (50, 38), (80, 67)], "#d8342c")
    back.heart(50, 82, 11, GOLD)
    back.save(folder / "back.png")
