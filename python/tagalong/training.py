"""Tagalong's augmenter and Frontnet in PyTorch, which is installed separately."""

import os
from collections import OrderedDict
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import Dataset

from tagalong._native import Augmenter


class PoseDataset(Dataset[tuple[Tensor, Tensor]]):  # type: ignore[misc, unused-ignore]
    """Images of 1x96x160 from 0 to 255, each with its x, y, z and phi.

    `options` are those of `tagalong.Augmenter`.
    """

    def __init__(
        self, data: str | os.PathLike[str], *, augment: bool = True, **options: Any
    ) -> None:
        self._data, self._augment, self._options = data, augment, options
        self._frames = Augmenter(data, **options)
        # In shared memory, so that it reaches workers that outlive an epoch.
        self._epoch = torch.zeros((), dtype=torch.int64).share_memory_()

    def set_epoch(self, epoch: int) -> None:
        """Call it before each epoch, or every epoch gets the same samples."""
        self._epoch.fill_(epoch)

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        index = range(len(self))[index]
        if self._augment:
            image, label = self._frames.sample(index, int(self._epoch))
        else:
            image, label = self._frames.plain(index)
        return torch.from_numpy(image)[None].float(), torch.tensor(label)

    # A worker that is spawned, rather than forked, reads the frames again.
    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_frames": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._frames = Augmenter(self._data, **self._options)


def _stage(suffix: str, inputs: int, outputs: int, kernel: int, stride: int) -> Any:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return {
        f"conv{suffix}": convolution,
        f"bn{suffix}": nn.BatchNorm2d(outputs),
        f"relu{suffix}": nn.ReLU(),
    }


def frontnet(channels: int = 32) -> nn.Module:
    """Frontnet for 160x96 images, with the parameter names of IDSIA's checkpoints."""
    layers = _stage("", 1, channels, 5, 2) | {"pool": nn.MaxPool2d(2)}
    inputs = channels
    for block, outputs in enumerate((channels, 2 * channels, 4 * channels), 1):
        pair = _stage("1", inputs, outputs, 3, 2) | _stage("2", outputs, outputs, 3, 1)
        layers[f"layer{block}"] = nn.Sequential(OrderedDict(pair))
        inputs = outputs
    layers |= {
        "flat": nn.Flatten(),
        "drop": nn.Dropout(),
        "fc": nn.Linear(15 * inputs, 4),
    }
    return nn.Sequential(OrderedDict(layers))
