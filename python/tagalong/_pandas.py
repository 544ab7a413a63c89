"""The columns of a pickled DataFrame, read without pandas."""

from typing import IO, Any

import numpy.typing as npt

from tagalong._inert import Inert, array, load


def _names(index: Inert) -> list[str]:
    data = index.arguments[1]["data"]
    if data.name == "__pyx_unpickle_NDArrayBacked":  # pandas 3 wraps its strings
        data = data.state[1]
    return [str(name) for name in array(data)]


def read_columns(file: IO[bytes], wanted: set[str]) -> dict[str, npt.NDArray[Any]]:
    table = load(file)
    if not isinstance(table, Inert) or table.name != "DataFrame":
        raise ValueError("it holds no pandas DataFrame")
    manager = table.state["_mgr" if "_mgr" in table.state else "_data"]
    if manager.state is None:
        blocks = [block.arguments[:2] for block in manager.arguments[0]]
        names = _names(manager.arguments[1][0])
    else:  # before pandas 1.3
        layout = manager.state[3]["0.14.1"]
        blocks = [(block["values"], block["mgr_locs"]) for block in layout["blocks"]]
        names = _names(layout["axes"][0])

    columns: dict[str, npt.NDArray[Any]] = {}
    for values, places in blocks:
        if places.name == "slice":
            block_names = names[slice(*places.arguments)]
        else:
            block_names = [names[place] for place in array(places)]
        if wanted.intersection(block_names):
            columns.update(zip(block_names, array(values), strict=True))
    return columns
