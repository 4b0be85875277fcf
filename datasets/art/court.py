"""The bundled Love Letter deck: ten courtiers, with their rules in our own words."""

from pathlib import Path

from datasets.art.pen import GOLD, INK, PAPER, WHITE, Pen

STEEL, RED = "#b9c3cc", "#c22f3e"
# Value, background, clothes, skin, hair, rule.
COURT = {
    "spy": ("0", "#9aa5b1", "#2c3340", "#d9a47c", INK, "Last in with the only Spy?\nTake an extra heart."),
    "guard": (
        "1",
        "#f08a4b",
        STEEL,
        "#f3c9a2",
        "#6b4226",
        "Guess a player's card (not a\nGuard). Right? They are out.",
    ),
    "priest": ("2", "#7fc8e8", WHITE, "#a86f48", "#dddddd", "Peek at the card\nof one player."),
    "baron": ("3", "#7fb069", "#5b2a86", "#f3c9a2", INK, "Secret duel with a player:\nthe lower card is out."),
    "handmaid": ("4", "#f7d96b", "#2f7f86", "#7d4f33", INK, "Nobody can choose you\nuntil your next turn."),
    "prince": ("5", "#4f7fd1", RED, "#e7b48a", "#e8b23a", "Any player, even you, lays\ndown their card and draws."),
    "chancellor": (
        "6",
        "#c9a27e",
        "#1f4d3a",
        "#c58c5f",
        "#eeeeee",
        "Draw two. Keep one card; the\nrest go under the pile.",
    ),
    "king": ("6", "#b8333f", "#27408b", "#8d5a3a", "#f2f2f2", "Swap cards\nwith one player."),
    "countess": ("7", "#9b72c0", "#186a5e", "#f6d5b8", "#b5441f", "Holding the King or a Prince?\nYou must play her."),
    "princess": ("8", "#f6b3c8", "#d6336c", "#c98f63", "#3b2418", "If she leaves your hand\nface up, you are out."),
}


def _crown(pen: Pen, half: float, height: float, points: int) -> None:
    teeth = [
        (-half + i * half / (points - 1), -12 - (height if i % 2 == 0 else height * 0.45))
        for i in range(2 * points - 1)
    ]
    pen.shape([(-half + 1, -11), *teeth, (half - 1, -11)], GOLD)
    for x, y in teeth[::2]:
        pen.oval(x, y, 1.8, 1.8, WHITE, 0.6)
    pen.oval(0, -14, 2, 2, RED, 0.6)


def _letter(pen: Pen, x: float, y: float, size: float) -> None:
    with pen.at(x, y, size):
        pen.box((-12, -8), (12, 8), PAPER, 1)
        pen.line([(-11, -7), (0, 2), (11, -7)])
        pen.heart(0, 1.5, 3.4, RED)


def _dress(pen: Pen, card: str, clothes: str, hair: str) -> None:
    """What each wears and holds, about the middle of the face."""
    if card == "spy":
        pen.box((-15, 5), (15, 17), clothes, 5)
        pen.dome(0, -9, 13, 15, clothes)
        pen.oval(0, -9, 25, 4, clothes)
        pen.line([(27, 24), (33, 42)], width=2.5)
        pen.oval(25, 18, 7, 7, "#d8f0fa", 1.6)
    elif card == "guard":
        pen.oval(3, -25, 5, 8, RED)
        pen.dome(0, -5, 18, 18, STEEL)
        pen.box((-1.8, -8), (1.8, 4), STEEL, 1)
        pen.line([(31, -18), (31, 44)], "#6b4226", 2.4)
        pen.shape([(31, -32), (36, -17), (26, -17)], STEEL)
        pen.shape([(-38, 18), (-14, 18), (-14, 33), (-26, 43), (-38, 33)], "#27408b")
        pen.heart(-26, 28, 6, GOLD)
    elif card == "priest":
        pen.shape([(-13, -9), (-15, -21), (0, -33), (15, -21), (13, -9)], WHITE)
        pen.box((-2, -29), (2, -9), GOLD, edge=0.5)
        for side in (-1, 1):
            pen.oval(side * 6, 0, 4.6, 4.6, None)
            pen.shape([(0, 28), (side * 16, 25), (side * 16, 39), (0, 42)], "#8a3b2a")
    elif card == "baron":
        pen.shape([(6, -15), (22, -32), (31, -29), (18, -14)], WHITE)
        pen.oval(-2, -14, 22, 7, clothes)
        for side in (-1, 1):
            pen.shape([(0, 4.5), (side * 8, 5), (side * 15, 1), (side * 10, 8), (0, 7)], INK, 0)
        pen.line([(-30, -8), (-30, 42)], STEEL, 2.4)
        pen.line([(-36, 30), (-24, 30)], GOLD, 2.6)
    elif card == "handmaid":
        pen.dome(0, -10, 17, 13, WHITE)
        for x in range(-15, 16, 6):
            pen.oval(x, -10, 3.4, 3, WHITE, 0.6)
        pen.box((-12, 25), (12, 46), WHITE, 3)
        pen.box((28, 14), (33, 32), PAPER)
        pen.oval(30.5, 9, 2.5, 4.5, "#f0752b", 0.6)
        pen.oval(30.5, 33, 7, 2, GOLD)
    elif card == "prince":
        _crown(pen, 10, 10, 3)
        pen.shape([(-20, 22), (-13, 18), (22, 44), (10, 44)], WHITE)
        pen.line([(-31, 10), (-28, 40)], "#2d7a3a", 1.6)
        pen.oval(-31, 7, 5, 5, RED)
    elif card == "chancellor":
        pen.shape([(-14, -9), (-20, -22), (20, -22), (14, -9)], INK)
        pen.shape([(-6, 12), (6, 12), (0, 25)], hair)
        for x in range(-15, 16, 5):
            pen.oval(x, 34 - x * x / 22, 2.6, 2.6, GOLD, 0.6)
        pen.box((25, 8), (36, 40), PAPER, 2)
    elif card == "king":
        pen.shape([(-15, 4), (-6, 11), (6, 11), (15, 4), (12, 22), (0, 32), (-12, 22)], hair)
        _crown(pen, 17, 18, 4)
        pen.line([(31, 6), (28, 44)], GOLD, 2.6)
        pen.oval(31, 3, 5, 5, GOLD)
    elif card == "countess":
        pen.shape([(15, -31), (33, -8), (25, 6)], "#e9ddf7")
        pen.shape([(-13, -10), (15, -32), (13, -9)], clothes)
        pen.dome(-22, 36, 17, 17, GOLD)
        for x, y in ((-35, 26), (-28, 21), (-18, 20), (-10, 25)):
            pen.line([(-22, 36), (x, y)], width=0.6)
    else:
        _crown(pen, 12, 11, 5)
        _letter(pen, 0, 33, 1)


def _courtier(card: str) -> Pen:
    value, ground, clothes, skin, hair, rule = COURT[card]
    pen = Pen(PAPER)
    pen.box((4, 4), (96, 136), ground, 4)
    with pen.at(50, 59):
        pen.oval(0, 2, 33, 33, "#ffffff" if card == "spy" else PAPER, 0)
        long_hair = card in ("countess", "princess", "handmaid")
        pen.oval(0, 6 * long_hair - 1, 17 + 3 * long_hair, 16 + 7 * long_hair, hair)
        pen.dome(0, 47, 29, 32, clothes)
        pen.oval(0, 1, 14, 15, skin)
        for side in (-1, 1):
            pen.oval(side * 6, 0, 1.5, 2, INK, 0)
            pen.oval(side * 9, 6, 2.4, 1.6, "#e8837a", 0)
        pen.smile(0, 7, 4.5, 3.5)
        _dress(pen, card, clothes, hair)
    pen.box((18, 7), (93, 22), PAPER, 3)
    pen.text(59, 14.6, card.title(), 9.5)
    pen.oval(16, 16, 11, 11, INK)
    pen.text(16, 16.3, value, 15, WHITE)
    pen.box((7, 104), (93, 133), PAPER, 3)
    # The three highest cards count one more where the Chancellor plays.
    higher = card in ("king", "countess", "princess")
    pen.text(50, 116.5 if higher else 118.5, rule, 5.4, font="DejaVuSans")
    if higher:
        pen.text(50, 128, f"Worth {int(value) + 1} in the 21-card game", 3.8, font="DejaVuSans")
    return pen


def draw(folder: Path) -> None:
    for card in COURT:
        _courtier(card).save(folder / f"{card}.png")
    back = Pen(PAPER)
    back.box((4, 4), (96, 136), "#6e1730", 4)
    for row in range(8):
        for column in range(5 - row % 2):
            back.heart(14 + 18 * column + 9 * (row % 2), 14 + 16 * row, 3.5, "#a8344f")
    back.oval(50, 70, 31, 31, GOLD)
    _letter(back, 50, 70, 2)
    back.save(folder / "back.png")
