"""Teaching from print-and-play PDFs, sideways photos and folders as systems leave them."""

import io
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from companion.decks.printing import print_deck
from companion.decks.shelf import deck_files, locate
from companion.decks.teaching import laid_out, turned
from companion.games.catalog import GAMES
from tests.helpers import photo_of
from vision.capture.advice import has_glare
from vision.capture.photos import jpeg, read_photo
from vision.cards.layout import cut_out
from vision.errors import InputError

LETTER, FAMILIES = GAMES["love-letter"], GAMES["happy-families"]


def taught(layout, reader):
    """What each card is by the bundled deck's own pictures, in reading order."""
    cards = [cut_out(layout.picture, quad) for row in layout.rows for quad in row]
    small = [
        cv2.resize(picture, (20, 28), interpolation=cv2.INTER_AREA).astype(int) for picture in reader.namer.pictures
    ]
    misfits = [
        [np.abs(cv2.resize(card, (20, 28), interpolation=cv2.INTER_AREA) - one).mean() for one in small]
        for card in cards
    ]
    return [reader.namer.cards[int(np.argmin(row))] for row in misfits]


def sheet(deck, names, across, size=(63, 88), gap=0):
    """At 4 pixels to a millimetre, with a title and cut lines."""
    page = Image.new("RGB", (840, 1188), "white")
    ImageDraw.Draw(page).text((40, 8), "Print and play, page 1", "black")
    for place, name in enumerate(names):
        x, y = 30 + 4 * (size[0] + gap) * (place % across), 40 + 4 * (size[1] + gap) * (place // across)
        ImageDraw.Draw(page).line([0, y, 840, y], "black")
        page.paste(Image.fromarray(deck.pictures[name][0][..., ::-1]).resize((4 * size[0], 4 * size[1])), (x, y))
    page.save(pdf := io.BytesIO(), "PDF", resolution=101.6, quality=90)
    return pdf.getvalue()


@pytest.mark.parametrize(("across", "size", "gap"), [(3, (63, 88), 0), (3, (59, 86), 5), (4, (44, 63), 0)])
def test_a_sheet_of_cards_is_cut_whether_they_touch_or_not(finder, court, court_reader, across, size, gap):
    names = [*court.cards[1:6], *court.cards[7:], "back"]
    assert taught(laid_out(finder, LETTER, sheet(court, names, across, size, gap)), court_reader) == names


@pytest.mark.slow
def test_copies_and_pages_of_backs_count_once(finder, court, court_reader, animals, animal_reader):
    for game, deck, reader in ((LETTER, court, court_reader), (FAMILIES, animals, animal_reader)):
        print_deck(game, "a4", pdf := io.BytesIO())
        layout = laid_out(finder, game, pdf.getvalue())
        assert taught(layout, reader) == [*deck.cards, "back"]
    assert [len(row) for row in layout.rows] == [6] * 7 + [1]


def test_a_pdf_that_is_damaged_empty_or_too_long_is_refused_for_that(finder, court):
    pages = [Image.new("RGB", (60, 80), "white")] * 41
    pages[0].save(long := io.BytesIO(), "PDF", save_all=True, append_images=pages[1:])
    for content, key in (
        (b"%PDF-1.4 cut short", "pdf"),
        (sheet(court, [], 3), "empty_pdf"),
        (long.getvalue(), "long_pdf"),
    ):
        with pytest.raises(InputError) as refusal:
            laid_out(finder, LETTER, content)
        assert refusal.value.key == f"error.{key}"


@pytest.mark.slow
@pytest.mark.parametrize("quarters", [1, 3])
def test_a_sideways_photo_is_noticed_and_can_be_turned(finder, court, court_reader, quarters):
    photo = photo_of(court, [court.cards[:3], court.cards[3:6]])[0]
    sideways = laid_out(finder, LETTER, jpeg(np.ascontiguousarray(np.rot90(photo, -quarters))))
    upright = turned(sideways, quarters)
    assert (sideways.is_sideways, upright.is_sideways) == (True, False)
    assert taught(upright, court_reader) == court.cards[:6]


def test_white_paper_is_no_glare(animals):
    for picture in (some[0] for some in animals.pictures.values()):
        lines = cv2.dilate(cv2.Canny(picture, 60, 160), np.ones((2, 2), np.uint8))
        assert not has_glare(cv2.GaussianBlur(cv2.cvtColor(252 - lines // 9 * 8, cv2.COLOR_GRAY2BGR), (0, 0), 1))


def test_what_windows_leaves_in_and_beside_a_deck_is_passed_over(tmp_path):
    folder = shutil.copytree(locate("animals"), tmp_path / "outer" / "deck")
    (folder.parent / "desktop.ini").write_text("[.ShellClassInfo]")
    for place in (folder.parent, *(path for path in folder.iterdir() if path.is_dir())):
        for name in ("Folder.jpg", "AlbumArtSmall.jpg"):
            shutil.copy(folder / "back.png", place / name)
    assert deck_files(folder.parent, FAMILIES).keys() == deck_files(locate("animals"), FAMILIES).keys()


@pytest.mark.parametrize("suffix", ["tif", "png", "webp", "jpg"])
def test_an_orientation_tag_turns_a_picture_once(tmp_path, suffix):
    upright, exif = np.zeros((60, 40, 3), np.uint8), Image.Exif()
    upright[:20, :20], exif[0x0112] = 255, 6
    Image.fromarray(np.rot90(upright)).save(path := tmp_path / f"a.{suffix}", exif=exif)
    assert np.abs(read_photo(path)[0].astype(int) - upright).mean() < 8
