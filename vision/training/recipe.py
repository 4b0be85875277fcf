"""The settings of a training run."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import PositiveFloat, PositiveInt, TypeAdapter, ValidationError

from vision.assets import DATASETS
from vision.errors import InputError


@dataclass(frozen=True)
class Recipe:
    backbone: str
    """A ResNet-18 on Hugging Face, or empty to start from nothing."""
    art: list[str]
    playing_cards: list[str]
    photos: list[str]
    pictures: PositiveInt
    variety: PositiveInt
    size: PositiveInt
    batch: PositiveInt
    scenes_per_epoch: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat
    seed: int

    @staticmethod
    def read(path: Path | None = None) -> "Recipe":
        """The shipped recipe, with whatever the file at `path` changes."""
        try:
            texts = [file.read_text(encoding="utf-8-sig") for file in (DATASETS / "recipe.toml", path) if file]
            return TypeAdapter(Recipe).validate_python({k: v for text in texts for k, v in tomllib.loads(text).items()})
        except ValidationError as error:
            raise InputError(
                "recipe", path=path, cause=f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}"
            ) from None
        except ValueError as error:
            raise InputError("recipe", path=path, cause=error) from None

    def missing_folders(self) -> list[str]:
        return [folder for folder in (*self.art, *self.playing_cards, *self.photos) if not Path(folder).is_dir()]
