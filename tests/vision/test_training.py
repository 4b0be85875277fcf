import importlib.util
import subprocess
import sys

import numpy as np
import pytest

from tests import helpers
from tests.helpers import photo_of, run
from vision.assets import CHECKPOINT
from vision.cards.finder import Finder
from vision.cards.occlusion import SIZE
from vision.cards.runtime import open_model
from vision.geometry import area
from vision.training.material import Material
from vision.training.scenes import SceneMaker

TINY = """
backbone = ""
art = []
playing_cards = []
photos = []
variety = 6
size = 128
batch = 4
scenes_per_epoch = 12
epochs = 1
learning_rate = 0.00001
"""


def test_scenes_are_seeded_and_labelled():
    maker = SceneMaker(Material([], [], []), variety=6, seed=0)
    scenes = [maker.scene(np.random.default_rng(seed), 192) for seed in range(30)]
    assert np.array_equal(scenes[0].picture, maker.scene(np.random.default_rng(0), 192).picture)
    assert {covered for scene in scenes for covered in scene.covered} == {True, False}
    assert all(area(box) > 4 for scene in scenes for box in scene.boxes)


@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")
@pytest.mark.parametrize("deck", [None, "court"])
def test_a_tiny_real_training_exports_a_model_that_plays(tmp_path, court, deck, monkeypatch):
    # As from Python 3.14 on, processes are not forked unless that is asked for. Nor could any be started otherwise.
    newer = "import multiprocessing as m; m.set_start_method('spawn'); m.set_executable('missing'); import runpy; "
    monkeypatch.setattr(
        helpers, "COMMAND", [sys.executable, "-c", newer + "runpy.run_module('companion', run_name='__main__')"]
    )
    (tmp_path / "tiny.toml").write_text(TINY)
    done = run(
        "train",
        "--recipe",
        tmp_path / "tiny.toml",
        "--out",
        tmp_path / "tiny.onnx",
        *(["--deck", deck] if deck else ["--start", CHECKPOINT]),
    )
    assert (done.returncode, "100% done" in done.stdout) == (0, True), done.stderr
    found = Finder(tmp_path / "tiny.onnx").find_in_photo(photo_of(court, [["guard", "king"]])[0])
    assert len(found) == 2


@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")
def test_a_stopped_run_carries_on_at_its_next_epoch(tmp_path, monkeypatch):
    (tmp_path / "tiny.toml").write_text(TINY)
    flags = ["train", "--recipe", tmp_path / "tiny.toml", "--out", tmp_path / "tiny.onnx", "--epochs", "2", "--start"]
    stopping = "import os, companion.cli as cli; cli.decks.tell = lambda *_, **__: os._exit(0); cli.main()"
    subprocess.run(
        [sys.executable, "-c", stopping, *flags, CHECKPOINT],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    done = run(*flags, tmp_path / "tiny-run/weights/last.pt")
    assert (done.returncode, "50% done" in done.stdout, "100% done" in done.stdout) == (0, False, True), done.stderr


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs the train extra")
def test_a_tiny_real_training_exports_an_occlusion_network(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    tiny = ["--recipe", tmp_path / "tiny.toml", "--samples", "140", "--epochs", "1"]
    subprocess.run([sys.executable, "-m", "vision.training.occlusion", tmp_path / "tiny.onnx", *tiny], check=True)
    pair = np.zeros((1, 6, SIZE[1] // 2, SIZE[0] // 2), np.float32)
    [chances] = open_model(tmp_path / "tiny.onnx", 1).run(None, {"pair": pair})
    assert (chances.shape[2:], 0 < chances.min() <= chances.max() < 1) == ((SIZE[1] // 4, SIZE[0] // 4), True)
