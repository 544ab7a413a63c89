"""Reads pickles without importing or calling anything that they name."""

from __future__ import annotations

import pickle
from typing import IO, Any

import numpy as np
import numpy.typing as npt


class Inert(dict[Any, Any]):
    """Stands in for any class or function, and only notes what the pickle gives it."""

    name = ""
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __new__(cls, *arguments: Any, **_: Any) -> Inert:  # noqa: PYI034
        made = super().__new__(cls)
        made.arguments = arguments
        return made

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __call__(self, *arguments: Any) -> Inert:
        return Inert(*arguments)


class _Unpickler(pickle.Unpickler):
    keys: list[Any]

    def find_class(self, module: str, name: str) -> type[Inert]:
        return type("Inert", (Inert,), {"name": name})

    def persistent_load(self, key: Any) -> Any:
        self.keys.append(key)
        return key


def load(file: IO[bytes], keys: list[Any] | None = None) -> Any:
    """The next pickle. Its keys to data stored elsewhere stay as they are, and go into `keys`."""
    unpickler = _Unpickler(
        file, encoding="latin1"
    )  # which keeps the bytes of Python 2's strings
    unpickler.keys = [] if keys is None else keys
    return unpickler.load()


def _bytes(value: Any) -> Any:
    if isinstance(value, Inert):  # protocol 2 writes bytes as a call that encodes text
        value = value.arguments[0] if value.arguments else ""
    return value.encode("latin1") if isinstance(value, str) else value


def _numbers(data: Any, dtype: Inert) -> npt.NDArray[Any]:
    known = np.dtype(str(dtype.arguments[0])).newbyteorder(dtype.state[1])
    if known.kind not in "biuf":
        raise ValueError(f"an array holds {known}, not numbers")
    return np.frombuffer(_bytes(data), known)


def array(value: Any) -> npt.NDArray[Any]:
    """What NumPy pickled, or a list of it. The objects in an array stay inert."""
    if isinstance(value, (list, tuple)):
        return np.array([array(item) for item in value])
    if not isinstance(value, Inert):
        return np.array(value)
    if value.name == "scalar":
        return _numbers(value.arguments[1], value.arguments[0]).reshape(())
    if value.name == "_frombuffer":
        data, dtype, shape, order = value.arguments[:4]
    elif value.name == "_reconstruct":
        _, shape, dtype, by_columns, data = value.state
        order = "F" if by_columns else "C"
    else:
        raise ValueError(f"it has a {value.name} where an array should be")
    if isinstance(data, list):  # objects are always listed by rows
        return np.fromiter(data, object, len(data)).reshape(shape)
    numbers: npt.NDArray[Any] = _numbers(data, dtype).reshape(shape, order=order)
    return numbers
