import os
from pathlib import Path

import pytest
from tagalong import convert


@pytest.fixture(scope="session")
def data():
    if "TAGALONG_DATA" not in os.environ:
        pytest.skip("TAGALONG_DATA is not set")
    return Path(os.environ["TAGALONG_DATA"])


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def poses(root, tmp_path_factory):
    """A pose data set of three frames."""
    folder = tmp_path_factory.mktemp("poses")
    convert.convert_pickle(root / "tests/data/pickles/pandas_1.0.pickle", folder)
    return folder
