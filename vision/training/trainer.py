"""Ultralytics' rotated-box trainer, fed with fresh scenes instead of a folder of pictures."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

# Ultralytics reads these on import: no installs, no calls home, and the user's own settings left alone.
os.environ.update(
    YOLO_AUTOINSTALL="false",
    YOLO_OFFLINE="true",
    YOLO_CONFIG_DIR=str(platformdirs.user_cache_path("tablecop", appauthor=False, ensure_exists=True)),
)

import numpy as np
import torch
from ultralytics import YOLO
from ultralytics.data import YOLODataset
from ultralytics.models.yolo.obb import OBBTrainer
from ultralytics.nn.tasks import OBBModel
from ultralytics.utils import SETTINGS, callbacks
from ultralytics.utils.ops import xyxyxyxy2xywhr

from vision.assets import DATASETS
from vision.cards.deck import Deck
from vision.geometry import resized
from vision.synthetic.paint import rounded
from vision.training.material import gather
from vision.training.recipe import Recipe
from vision.training.scenes import CLASSES, SceneMaker

SETTINGS.update(sync=False)
# These would upload a run to any experiment tracker whose key is in the environment.
callbacks.add_integration_callbacks = lambda instance: None

_STEM = {"conv1": 0, "bn1": 1, "layer1": 4}
_BACKBONE = {**_STEM, "layer2": 5, "layer3": 6}
_PAINTERS = int(sys.platform == "linux")
"""Processes that paint scenes while the model learns. Without fork, each would need a copy of all the material."""


class _Scenes:
    """A dataset whose training scenes never repeat, and whose validation scenes never change."""

    def __init__(self, maker: SceneMaker, recipe: Recipe, count: int, stream: np.random.Generator | None) -> None:
        self._maker, self._size, self._count, self._stream = maker, recipe.size, count, stream

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> dict[str, Any]:
        scene = self._maker.scene(self._stream or np.random.default_rng([0, index]), self._size)
        boxes = torch.zeros((0, 5))
        if scene.boxes:
            boxes = xyxyxyxy2xywhr(torch.from_numpy(np.array(scene.boxes, np.float32).reshape(-1, 8)))
            boxes[:, :4] /= self._size
        return {
            "img": torch.from_numpy(scene.picture[..., ::-1].transpose(2, 0, 1).copy()),
            "cls": torch.tensor(scene.covered, dtype=torch.float32).reshape(-1, 1),
            "bboxes": boxes,
            "batch_idx": torch.zeros(len(boxes)),
            "im_file": f"scene-{index}",
            "ori_shape": (self._size, self._size),
            "ratio_pad": ((1.0, 1.0), (0, 0)),
        }


def _load_backbone(model: Any, name: str) -> None:
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    weights = load_file(hf_hub_download(name, "model.safetensors"))
    # YOLO feeds 0..1 pixels, so ImageNet's normalisation is folded into the first layer.
    mean, spread = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    weights["conv1.weight"] /= spread.view(1, 3, 1, 1)
    weights["bn1.running_mean"] += (weights["conv1.weight"] * mean.view(1, 3, 1, 1)).sum((1, 2, 3))
    parts = ((key.partition("."), value) for key, value in weights.items())
    model.model[0].m.load_state_dict(
        {f"{_BACKBONE[layer]}.{rest}": value for (layer, _, rest), value in parts if layer in _BACKBONE}
    )


def _use_bfloat16(model: Any) -> None:
    """Twice as fast on processors that have it. Ultralytics offers it on GPUs only."""

    def forward(batch: dict[str, Any]) -> Any:
        with torch.autocast("cpu", torch.bfloat16):
            found = model.predict(batch["img"])
        return model.loss(batch, {key: part.float() if torch.is_tensor(part) else part for key, part in found.items()})

    model.forward = forward


class _SceneTrainer(OBBTrainer):  # type: ignore[misc]
    def __init__(self, recipe: Recipe, maker: SceneMaker, overrides: dict[str, Any]) -> None:
        self._recipe, self._maker = recipe, maker
        super().__init__(overrides=overrides)

    def get_dataset(self) -> dict[str, Any]:
        return {"train": "train", "val": "val", "nc": len(CLASSES), "names": dict(enumerate(CLASSES)), "channels": 3}

    def get_model(self, cfg: Any = None, weights: Any = None, verbose: bool = True) -> Any:
        model = OBBModel(cfg, nc=len(CLASSES), verbose=False)
        if weights:
            model.load(weights)
        elif self._recipe.backbone:
            _load_backbone(model, self._recipe.backbone)
        return model.to(memory_format=torch.channels_last)

    def get_dataloader(self, dataset_path: str, batch_size: int = 16, rank: int = 0, mode: str = "train") -> Any:
        count, stream = self._recipe.scenes_per_epoch, None
        if mode == "train":
            stream = np.random.default_rng([self._recipe.seed, 1 + self.start_epoch])
        scenes: Any = _Scenes(self._maker, self._recipe, count if stream else max(4, count // 25), stream)
        painters = _PAINTERS if stream else 0
        # A painter that was started anew for each epoch would paint the same scenes again.
        return torch.utils.data.DataLoader(
            scenes,
            batch_size,
            collate_fn=YOLODataset.collate_fn,
            num_workers=painters,
            persistent_workers=painters > 0,
            multiprocessing_context="fork" if painters else None,  # Not the default from Python 3.14 on.
        )

    def set_class_weights(self) -> None:
        """There is no fixed list of labels to weigh."""

    def final_eval(self) -> None:
        """The last epoch was validated already, and Ultralytics would look for a folder of pictures."""


def _was_stopped(checkpoint: Path) -> bool:
    """Then it holds its run's optimiser and schedule. Any other checkpoint gives only its weights."""
    saved = torch.load(checkpoint, map_location="cpu", weights_only=False)
    return saved.get("optimizer") is not None and saved["epoch"] + 1 < saved["train_args"]["epochs"]


def train(
    recipe: Recipe,
    folder: Path,
    start: Path | None = None,
    deck: Deck | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Path:
    """Train in `folder`, from the checkpoint `start` if given, and return an ONNX file with its .pt beside it."""
    material = gather(recipe.art, recipe.photos, recipe.playing_cards, recipe.pictures)
    overrides = {
        "model": str(start or DATASETS / "finder.yaml"),
        "data": "scenes",
        "project": str(folder.resolve().parent),
        "name": folder.name,
        "exist_ok": True,
        "imgsz": recipe.size,
        "batch": recipe.batch,
        "nbs": recipe.batch,
        "epochs": recipe.epochs,
        "optimizer": "AdamW",
        "lr0": recipe.learning_rate,
        "lrf": 0.02,
        "momentum": 0.9,
        "weight_decay": 0.01,
        "warmup_epochs": 0.5,
        "warmup_bias_lr": 0.0,
        "cls": 1.0,
        "freeze": [f"0.m.{layer}" for layer in _STEM.values()],
        "close_mosaic": 0,
        "amp": False,
        "plots": False,
        "seed": recipe.seed,
    }
    if start and _was_stopped(start):
        overrides["resume"] = str(start)
    pictures = [picture for pictures in deck.pictures.values() for picture in pictures] if deck else []
    faces = [
        rounded(resized(p if p.shape[0] > p.shape[1] else np.rot90(p).copy(), 168 / max(p.shape))) for p in pictures
    ]
    trainer = _SceneTrainer(recipe, SceneMaker(material, recipe.variety, recipe.seed, faces or None), overrides)
    torch.set_num_threads(max(1, (os.cpu_count() or 1) - _PAINTERS))
    can = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    if trainer.device.type == "cpu" and can.get("avx512_bf16"):
        trainer.add_callback("on_train_start", lambda run: _use_bfloat16(run.model))
    trainer.add_callback("on_fit_epoch_end", lambda run: progress((run.epoch + 1) / run.epochs))
    trainer.train()
    return export(slim(trainer.last), recipe.size)


def slim(checkpoint: Path) -> Path:
    """The weights alone, without the optimiser or anything about the machine that trained them."""
    saved = torch.load(checkpoint, map_location="cpu", weights_only=False)
    model = (saved.get("ema") or saved["model"]).half()
    model.args, model.criterion, model.pt_path = {"task": "obb"}, None, None
    model.yaml.pop("yaml_file", None)
    torch.save({"model": model, "train_args": {"task": "obb"}}, slimmed := checkpoint.with_name("finder.pt"))
    return slimmed


def export(checkpoint: Path, size: int) -> Path:
    return Path(YOLO(checkpoint).export(format="onnx", imgsz=size, dynamic=True, simplify=True, opset=17))
