"""What Happy Families adds to the state that pages are sent."""

from collections.abc import Mapping, Sequence

from typing_extensions import TypedDict

from companion.core.verdict import View


class Down(TypedDict):
    player: int
    checked: bool
    seen: bool
    line: int


class FamilyView(View):
    down: Mapping[str, Down]
    standing: Sequence[int]
    """The lines of the asks that were not taken back, of the families that scored, and of the pile running out."""
    dealt: int | None
    """To each player. None if all the cards are."""
    pile_empty: bool
    provisional: bool


class FamilyNow(TypedDict):
    over: bool
    pile: int | None
    may_be_asked: Sequence[int]
    must_draw: Sequence[int]
    lucky: int | None


SHAPES = FamilyView, FamilyNow
