"""Trains the occlusion network: python -m vision.training.occlusion OUT.onnx"""

import argparse
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn

from vision.cards.occlusion import SIZE, paired
from vision.training.close_ups import CloseUpMaker
from vision.training.material import gather
from vision.training.recipe import Recipe

_BATCH, _LEARNING_RATE = 64, 0.004
_KEPT_BACK = 0.03
_OUTPUT = SIZE[0] // 4, SIZE[1] // 4


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> Any:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(_layer(6, 16), _layer(16, 32, 2), _layer(32, 32))
        self.far = nn.Sequential(_layer(32, 48, 2), _layer(48, 48, 1, 2), _layer(48, 32, 1, 2))
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(32, 32, 1))
        self.head = nn.Sequential(_layer(32, 16), nn.Conv2d(16, 1, 1))

    def forward(self, pair: Any) -> Any:
        near = self.near(pair)
        far = self.far(near)
        return self.head(near + nn.functional.interpolate(far + self.whole(far), scale_factor=2))


def train(out: Path, recipe: Recipe, samples: int, epochs: int) -> None:
    rng = np.random.default_rng(recipe.seed)
    torch.manual_seed(recipe.seed)
    maker = CloseUpMaker(gather(recipe.art, recipe.photos, recipe.playing_cards, recipe.pictures), recipe.variety, rng)
    pairs = torch.empty((samples, 6, SIZE[1] // 2, SIZE[0] // 2), dtype=torch.half)
    labels = torch.empty((samples, 1, *_OUTPUT[::-1]))
    for number in range(samples):
        close, face, covered = maker.sample(rng)
        pairs[number] = torch.from_numpy(paired(close, face))
        labels[number] = torch.from_numpy(cv2.resize(covered, _OUTPUT, interpolation=cv2.INTER_AREA))
    kept = max(1, int(_KEPT_BACK * samples))
    network, steps = _Network().to(memory_format=torch.channels_last), (samples - kept) // _BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, epochs * steps, pct_start=0.1)
    for epoch in range(epochs):
        network.train()
        for batch in (torch.randperm(samples - kept) + kept).split(_BATCH)[:steps]:
            flips = [axis for axis in (2, 3) if rng.random() < 0.5]
            logits = network(pairs[batch].float().flip(flips).contiguous(memory_format=torch.channels_last))
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, labels[batch].flip(flips)).backward()
            optimiser.step()
            schedule.step()
        network.eval()
        with torch.no_grad():
            found, true = network(pairs[:kept].float()) > 0, labels[:kept] > 0.5
        print(f"Epoch {epoch + 1}: IoU {(found & true).sum() / (found | true).sum():.3f}", flush=True)
        chances, example = nn.Sequential(network, nn.Sigmoid()).eval(), (pairs[:1].float(),)
        torch.onnx.export(chances, example, out, input_names=["pair"], opset_version=17, dynamo=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--recipe", type=Path)
    parser.add_argument("--samples", type=int, default=70_000)
    parser.add_argument("--epochs", type=int, default=10)
    arguments = parser.parse_args()
    train(arguments.out, Recipe.read(arguments.recipe), arguments.samples, arguments.epochs)
