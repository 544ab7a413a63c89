"""Converts IDSIA's data sets and Frontnet checkpoints. No code in either file is run.

python -m tagalong.convert Testset.pickle --out people
python -m tagalong.convert Frontnet160x32.pt --calibration people --out net.tgnn
"""

import argparse
import math
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import numpy.typing as npt

from tagalong import _checkpoint, _inert, _pandas
from tagalong._native import Augmenter, Error, Network, make_frontnet, write_clip

StrPath = str | os.PathLike[str]

MAX_PICKLE_BYTES = 8 << 30
MAX_LABEL_METRES = 50
CALIBRATION_IMAGES = 200
BATCH_NORM_EPSILON = 1e-5
# Frontnet's convolutions, each with its batch normalisation.
LAYERS = [("conv", "bn")] + [
    (f"layer{block}.conv{half}", f"layer{block}.bn{half}")
    for block in (1, 2, 3)
    for half in (1, 2)
]
# The input's width, by the cells that are left of it for the dense layer.
WIDTHS = {15: 160, 6: 80}


@contextmanager
def _reading(path: StrPath, kind: str, max_bytes: int) -> Iterator[IO[bytes]]:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > max_bytes:
            raise Error(f"{path}: {kind} may have at most {max_bytes >> 20} MiB")
        try:
            yield file
        except Exception as error:  # a damaged pickle can raise anything
            plain = isinstance(error, ValueError)
            cause = (
                error if plain else f"it is damaged or laid out otherwise ({error!r})"
            )
            raise Error(f"{path}: cannot be read as {kind}: {cause}") from error


def frontnet_from_state(state: Mapping[str, Any]) -> Network:
    """A floating-point network from the state_dict() of a Frontnet on the CPU."""

    def tensor(name: str) -> npt.NDArray[np.float64]:
        if name not in state:
            raise Error(f"it has no {name}, so it is not a floating-point Frontnet")
        return np.asarray(state[name]).astype(np.float64)

    layers = []
    for convolution, norm in LAYERS:
        variance = tensor(f"{norm}.running_var") + BATCH_NORM_EPSILON
        gain = tensor(f"{norm}.weight") / np.sqrt(variance)
        weights = tensor(f"{convolution}.weight") * gain[:, None, None, None]
        mean = tensor(f"{norm}.running_mean") - np.asarray(
            state.get(f"{convolution}.bias", 0)
        )
        layers.append((weights, tensor(f"{norm}.bias") - gain * mean))
    cells = tensor("fc.weight").shape[1] // len(layers[-1][1])
    if cells not in WIDTHS:
        raise Error("its last layer suits neither 160x96 nor 80x48 images")
    layers.append((tensor("fc.weight"), tensor("fc.bias")))
    return make_frontnet(
        WIDTHS[cells],
        [(w.astype(np.float32).ravel(), b.astype(np.float32)) for w, b in layers],
    )


def read_frontnet(path: StrPath) -> Network:
    """A floating-point network from a checkpoint of Frontnet 160x32, 160x16 or 80x32."""
    with _reading(path, "a Frontnet checkpoint", _checkpoint.MAX_BYTES) as file:
        return frontnet_from_state(_checkpoint.read_tensors(file))


def _image(cell: Any, shape: tuple[int, int]) -> npt.NDArray[np.uint8]:
    image = _inert.array(cell)
    if image.size != shape[0] * shape[1]:
        raise ValueError(f"its image is not {shape[1]}x{shape[0]} and grey")
    if not (image.min() >= 0 and image.max() <= 255):
        raise ValueError("its image has values outside 0 to 255")
    pixels = image if image.dtype == np.uint8 else np.rint(image).astype(np.uint8)
    return pixels.reshape(shape)


def _label(cell: Any) -> tuple[float, float, float, float]:
    label = _inert.array(cell).astype(float).ravel()
    if len(label) != 4 or not np.all(abs(label) <= MAX_LABEL_METRES):
        raise ValueError("its label is not x, y, z and phi in metres and radians")
    return label[0], label[1], label[2], math.remainder(label[3], math.tau)


def convert_pickle(path: StrPath, folder: StrPath, *, replace: bool = False) -> int:
    """Adds a pickled DataFrame to a pose data set, as a clip. Returns its frames."""
    with _reading(path, "an IDSIA data set", MAX_PICKLE_BYTES) as file:
        columns = _pandas.read_columns(file, {"x", "y", "h", "w", "t"})
        if missing := sorted({"x", "y", "h", "w"} - columns.keys()):
            raise ValueError(f"it has no column {', '.join(missing)}")
        if len(columns["x"]) == 0:
            raise ValueError("it has no rows")
        height, width = (int(_inert.array(columns[side][0])) for side in "hw")
        images, labels = [], []
        for row, (image, label) in enumerate(zip(columns["x"], columns["y"])):
            try:
                images.append(_image(image, (height, width)))
                labels.append(_label(label))
            except ValueError as error:
                raise ValueError(f"row {row}: {error}") from error
        nanoseconds = _inert.array(list(columns.get("t", []))).astype(float).ravel()
    if len(nanoseconds) == len(images) and np.isfinite(nanoseconds).all():
        times = (nanoseconds - nanoseconds.min()) / 1e9
    else:
        times = np.arange(len(images)) / 30
    write_clip(folder, Path(path).stem, images, labels, times.tolist(), replace)
    return len(images)


def calibration_images(data: StrPath, network: Network) -> list[npt.NDArray[np.uint8]]:
    """Frames from all over a pose data set, at the network's size."""
    frames = Augmenter(data)
    rows, columns = network.shape
    images = []
    for index in range(0, len(frames), -(-len(frames) // CALIBRATION_IMAGES)):
        blocks = frames.plain(index)[0].reshape(rows, 96 // rows, columns, -1)
        images.append(np.rint(blocks.mean(axis=(1, 3))).astype(np.uint8))
    return images


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m tagalong.convert",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, help="a pickle, or a .pt or .pth checkpoint")
    parser.add_argument(
        "--out", required=True, help="a data set's folder, or NAME.tgnn"
    )
    parser.add_argument(
        "--calibration", help="a pose data set, to quantise a checkpoint"
    )
    parser.add_argument(
        "--replace", action="store_true", help="a clip of the same name"
    )
    arguments = parser.parse_args()
    is_checkpoint = arguments.file.suffix.lower() in (".pt", ".pth")
    if is_checkpoint != (arguments.calibration is not None):
        parser.error("a checkpoint needs --calibration, and a pickle takes none")
    try:
        if is_checkpoint:
            network = read_frontnet(arguments.file)
            images = calibration_images(arguments.calibration, network)
            network.quantise(images).save(arguments.out)
        else:
            count = convert_pickle(
                arguments.file, arguments.out, replace=arguments.replace
            )
            print(f"{count} frames added to {arguments.out}", file=sys.stderr)
    except (Error, OSError) as error:
        sys.exit(f"tagalong: {error}")


if __name__ == "__main__":
    main()
