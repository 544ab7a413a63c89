"""The tensors of a PyTorch checkpoint, read without PyTorch."""

import zipfile
from collections.abc import Callable
from typing import IO, Any

import numpy as np
import numpy.typing as npt

from tagalong._inert import Inert, load

MAX_BYTES = 256 << 20
_MAGIC = 0x1950A86A20F9469CFC6C
_TYPES = {
    "HalfStorage": "<f2",
    "FloatStorage": "<f4",
    "DoubleStorage": "<f8",
    "ByteStorage": "u1",
    "IntStorage": "<i4",
    "LongStorage": "<i8",
}
Storages = Callable[[str], bytes]


def _read_archive(file: IO[bytes]) -> tuple[Any, Storages]:
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"it unpacks to over {MAX_BYTES >> 20} MiB")
    folder = archive.namelist()[0].split("/")[0]
    return load(archive.open(f"{folder}/data.pkl")), lambda key: archive.read(
        f"{folder}/data/{key}"
    )


def _read_stream(file: IO[bytes]) -> tuple[Any, Storages]:
    """Before PyTorch 1.6: five pickles, then each storage after its count of values."""
    if load(file) != _MAGIC:
        raise ValueError("it does not start as a checkpoint does")
    load(file)  # the format's version
    load(file)  # the writer's byte order
    named: list[Any] = []
    content = load(file, named)
    sizes = {key: np.dtype(_TYPES[kind.name]).itemsize for _, kind, key, *_ in named}
    storages = {}
    for key in load(file):
        size = int.from_bytes(file.read(8), "little") * sizes[key]
        storages[key] = file.read(min(size, MAX_BYTES))
    return content, storages.__getitem__


def _tensor(tensor: Inert, storages: Storages) -> npt.NDArray[Any]:
    (_, kind, key, *_), offset, shape, steps = tensor.arguments[:4]
    dtype = np.dtype(_TYPES[kind.name])
    strides = [step * dtype.itemsize for step in steps]
    # NumPy refuses a view that reaches outside its buffer.
    return np.ndarray(shape, dtype, storages(key), offset * dtype.itemsize, strides)


def read_tensors(file: IO[bytes]) -> dict[str, npt.NDArray[Any]]:
    """A state dict, whether saved alone or under "model" or "state_dict"."""
    is_archive = file.read(2) == b"PK"
    file.seek(0)
    content, storages = _read_archive(file) if is_archive else _read_stream(file)
    state = content.get("model", content.get("state_dict", content))
    return {
        name: _tensor(value, storages)
        for name, value in state.items()
        if isinstance(value, Inert) and value.name == "_rebuild_tensor_v2"
    }
