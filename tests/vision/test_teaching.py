import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.decks.shelf import checked_name, locate
from companion.decks.teaching import warnings
from companion.games.catalog import GAMES
from tests.helpers import photo_of
from vision.capture.photos import read_photo
from vision.cards import layout
from vision.cards.deck import picture_files


def test_an_outline_that_has_slipped_onto_its_neighbour_is_cut_to_the_size_of_the_rest(finder, animals, monkeypatch):
    photo, _ = photo_of(animals, [animals.cards[:3], animals.cards[6:9]])
    right, snap = layout.rows_of_cards(finder, photo), layout.snap

    def slipping(photo, box, table):
        quad = layout._upright(snap(photo, box, table))
        return quad - np.float32([[0, 32], [0, 32], [0, 0], [0, 0]]) * (np.abs(quad - right[1][0]).max() < 9)

    monkeypatch.setattr(layout, "snap", slipping)
    assert np.abs(np.array(layout.rows_of_cards(finder, photo)) - right).max() < 6


def test_cards_that_are_all_blurred_are_all_warned_of(court):
    def blurred(sigma):
        cards = [(card, cv2.GaussianBlur(court.pictures[card][0], (0, 0), sigma)) for card in court.cards]
        return [note for note in warnings(GAMES["love-letter"], cards, "2019") if note.key == "teach.blur"]

    assert (len(blurred(1)), len(blurred(7))) == (0, 10)


@pytest.mark.parametrize("mode", ["I;16", "P", "1"])
def test_a_large_png_of_any_kind_is_shrunk_smoothly(tmp_path, mode):
    stripes = np.tile(np.array([0, 255], np.uint8), (600, 300))
    image = (
        Image.fromarray(stripes.astype(np.uint16) * 257) if mode == "I;16" else Image.fromarray(stripes).convert(mode)
    )
    image.save(tmp_path / "a.png")
    assert np.abs(read_photo(tmp_path / "a.png", 100)[0].astype(int) - 127).max() < 12


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_with_a_mistyped_tag_is_still_turned_upright(tmp_path, orientation):
    from PIL import ImageOps

    exif, image = Image.Exif(), Image.fromarray(np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8))
    exif.update({0x0112: orientation, 0x0131: "abc"})
    image.save(path := tmp_path / "a.jpg", exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(path)))[..., ::-1]
    path.write_bytes(path.read_bytes().replace(b"\x01\x31\x00\x02", b"\x01\x1a\x00\x02"))  # A resolution, as text.
    assert np.array_equal(read_photo(path)[0], upright)


def test_a_deck_is_read_under_the_names_that_systems_give_its_files(tmp_path):
    folder = shutil.copytree(locate("court"), tmp_path / "deck" / "unzipped")
    for old, new in (("guard", "guard(1)"), ("king", "king.png"), ("baron", "Baron (2)")):
        (folder / f"{old}.png").rename(folder / f"{new}.png")
    assert picture_files(folder.parent).keys() == picture_files(locate("court")).keys()


@pytest.mark.parametrize("name", ["Nonna\u2019s deck", "हिन्दी", "ไพ่", "Zoe\u0308"])
def test_a_deck_may_have_any_languages_name(name):
    assert checked_name(name).encode()
