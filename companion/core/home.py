"""The data folder."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("TABLECOP_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("tablecop", appauthor=False)
