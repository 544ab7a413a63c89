"""Builds the wheel with its own compiler and libraries, so that pip is all that a user needs."""

import asyncio
import os
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import rattler
import yaml
from scikit_build_core import build

build_sdist = build.build_sdist

# Only tagalong-learn and the tests use these. Without them, BLAS is OpenBLAS instead of MKL.
LEFT_OUT = {
    "libtorch",
    "pytorch",
    "onnx",
    "onnxruntime-cpp",
    "liblbfgs",
    "gtest",
    "pytest",
    "pip",
}


async def create_environment(prefix: Path) -> None:
    listed = yaml.safe_load(Path("environment.yml").read_text())["dependencies"]
    specs = [
        rattler.MatchSpec(spec, strict=False)
        for spec in listed
        if isinstance(spec, str) and spec.split("=")[0] not in LEFT_OUT
    ]
    packages = await rattler.solve(
        [os.environ.get("TAGALONG_CHANNEL", "conda-forge")],
        specs,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, show_progress=False)


def check_machine() -> None:
    if sys.platform != "linux":
        sys.exit("Tagalong's module builds only on Linux. On Windows, use WSL.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(
            "Python's headers are missing. On Debian or Ubuntu: apt install python3-dev"
        )


def build_wheel(
    wheel_directory: str,
    config_settings: Any = None,
    metadata_directory: str | None = None,
) -> str:
    check_machine()
    source = Path.cwd()
    wheel_directory = os.path.abspath(wheel_directory)
    # Libraries look for their configuration where they were installed, so that must not be a
    # place such as /tmp, which any user could fill afterwards.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tagalong")
    cache.mkdir(parents=True, exist_ok=True)
    # Laid out like a checkout after ./run, so that ccache serves either build from the other.
    with tempfile.TemporaryDirectory(prefix="build-", dir=cache) as scratch:
        for entry in source.iterdir():
            if entry.name != "build":
                Path(scratch, entry.name).symlink_to(entry)
        prefix = Path(scratch, "build", "env")
        try:
            asyncio.run(create_environment(prefix))
        except Exception as error:  # noqa: BLE001 - rattler's errors have no common base
            sys.exit(
                f"Tagalong could not install its compiler and libraries from conda-forge: {error}\n"
                "Set TAGALONG_CHANNEL to a mirror, or install a wheel built on another machine."
            )
        os.environ.update(
            TAGALONG_ENV=str(prefix),
            PATH=f"{prefix / 'bin'}:{os.environ['PATH']}",
            CMAKE_EXECUTABLE=str(prefix / "bin" / "cmake"),
            CCACHE_BASEDIR=scratch,
            CCACHE_COMPILERCHECK="%compiler% --version",
        )
        os.chdir(scratch)
        try:
            return str(
                build.build_wheel(wheel_directory, config_settings, metadata_directory)
            )
        finally:
            os.chdir(source)
