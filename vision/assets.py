"""Where the shipped weights, decks and recipe are: inside an installed wheel, or beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

MODELS = _ROOT / "models"
DATASETS = _ROOT / "datasets"
FINDER = MODELS / "card-finder.onnx"
OCCLUSION = MODELS / "occlusion.onnx"
CHECKPOINT = MODELS / "card-finder.pt"
