"""Nothing leaves the machine, in play or in training."""

import importlib.util
import os
import subprocess
import sys

import pytest

from vision.capture.cameras import without_password

WATCH_THE_IMPORT = """
import os, sys
class Watcher:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.meta_path.insert(0, Watcher())
"""


def printed(code, folder):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "YOLO_", "XDG_"))}
    environment = kept | {"HOME": str(folder), "COMET_API_KEY": "none", "MLFLOW_TRACKING_URI": str(folder / "runs")}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def test_the_runtimes_telemetry_is_off_before_it_loads_and_it_writes_nothing(tmp_path):
    assert printed(WATCH_THE_IMPORT + "from vision.cards.finder import Finder; Finder()", tmp_path) == ["1"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")
def test_training_reports_to_no_tracker_and_leaves_the_users_settings_alone(tmp_path):
    code = """
import vision.training.trainer
from ultralytics.utils import SETTINGS, SETTINGS_FILE, callbacks
trainer = type("Trainer", (), {"callbacks": callbacks.get_default_callbacks()})()
callbacks.add_integration_callbacks(trainer)
modules = {one.__module__ for some in trainer.callbacks.values() for one in some}
print(modules, SETTINGS["sync"], "tablecop" in str(SETTINGS_FILE))
"""
    assert printed(code, tmp_path)[-1] == "{'ultralytics.utils.callbacks.base'} False True"


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://admin:se/cret@cam/live",
        "rtsp://admin:se@cret@cam",
        "http://cam/video?password=secret",
        "rtsp://cam/user=a&password=se@cret",
    ],
)
def test_a_cameras_password_is_never_shown(address):
    assert "cret" not in without_password(address)
