import io
import shutil

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from companion.decks.shelf import locate
from companion.decks.teaching import warnings
from companion.games.catalog import GAMES
from companion.live.setup import Setup
from tests.helpers import photo_of
from vision.capture.advice import advice
from vision.capture.photos import read_photo
from vision.cards.deck import Deck
from vision.errors import InputError
from vision.geometry import centre, placed


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_photo_is_read_upright_in_every_format(kind):
    pillow_heif.register_heif_opener()
    sideways, exif, file = Image.new("RGB", (200, 100), "blue"), Image.Exif(), io.BytesIO()
    sideways.paste("red", (0, 0, 100, 100))
    exif[0x0112] = 6
    sideways.save(file, kind, exif=exif.tobytes())
    picture, _ = read_photo(file.getvalue())
    assert (picture.shape, picture[20, 50].argmax()) == ((200, 100, 3), 2)


def test_fifty_megapixels_are_read_and_a_hundred_refused():
    def png(width, height):
        Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    picture, scale = read_photo(png(8200, 6100))
    assert picture.shape[1] * scale == pytest.approx(8200)
    with pytest.raises(InputError, match="large_photo"):
        read_photo(png(10000, 10000))


def test_cards_are_named_and_a_stranger_is_not(court_reader, court, animals):
    mixed = Deck(court.folder, {**court.pictures, "stranger": animals.pictures["fox/son"]})
    photo, places = photo_of(
        mixed, [["guard", "king", "back"], ["stranger", "princess", "prince"]], light=(0.5, 0.7, 0.9)
    )
    seen = court_reader.read_photo(cv2.rotate(photo, cv2.ROTATE_180))
    at = [min(seen, key=lambda one: np.linalg.norm(centre(one.quad) - ((1280, 960) - place))) for place in places]
    assert ([one.card for one in at], len(seen)) == (["guard", "king", "back", None, "princess", "prince"], 6)


def test_case_italian_names_and_stray_files_make_no_difference(tmp_path):
    folder = shutil.copytree(locate("court"), tmp_path / "mazzo")
    for old, new in (("guard.png", "Guardia.PNG"), ("king.png", "RE.png"), ("back.png", "Back.png")):
        (folder / old).rename(folder / new)
    shutil.copy(folder / "prince.png", folder / "principe.3.png")
    for stray in ("Thumbs.db", "._baron.png", "notes.txt", "box.jpg"):
        (folder / stray).write_text("not a picture")
    deck = Setup(deck=str(folder)).load_deck()
    assert (list(deck.pictures), len(deck.pictures["prince"])) == (list(Setup().files()), 2)


def test_teaching_warns_of_blur_glare_and_twins(court):
    guard, king = court.pictures["guard"][0], court.pictures["king"][0]
    glaring = cv2.add(king, cv2.GaussianBlur(cv2.circle(0 * king, (150, 180), 70, (230, 230, 230), -1), (0, 0), 25))
    cards = [
        ("guard", guard),
        ("priest", guard),
        ("king", glaring),
        ("baron", cv2.GaussianBlur(court.pictures["baron"][0], (0, 0), 9)),
    ]
    assert {(note.key, note.blanks.get("card")) for note in warnings(GAMES["love-letter"], cards, "standard")} == {
        ("teach.alike", "guard"),
        ("teach.misfit", None),
        ("teach.glare", "king"),
        ("teach.blur", "baron"),
    }
    assert warnings(GAMES["love-letter"], [(card, some[0]) for card, some in court.pictures.items()], "2019") == []


def test_advice_on_size_angle_and_light(court):
    photo, [at] = photo_of(court, [["guard"]], length=140)
    assert advice(photo, [placed(at, 100, 140, 0)]) == []
    assert advice(photo, [placed(at, 35, 49, 0)]) == ["small"]
    assert "flat" in advice(photo, [placed(at, 100, 45, 0)])
    assert advice(photo // 8, []) == ["dark"]
