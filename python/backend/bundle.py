"""bundle.py ENVIRONMENT FOLDER FILE...: gives binaries their own copies of the libraries they use.

auditwheel does the same, but leaves out libstdc++, and ours is newer than most systems' own.
"""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

SYMBOL_BYTES = 24
BINDING_OFFSET = 4
UNIQUE, WEAK = 10, 2


def libraries_of(binary: Path, environment: Path) -> dict[str, Path]:
    listing = subprocess.check_output(["ldd", binary], text=True)
    if "not found" in listing:
        sys.exit(f"{binary}: a library is missing:\n{listing}")
    found = {
        name: Path(path) for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)
    }
    return {
        name: path
        for name, path in found.items()
        if environment in path.resolve().parents
    }


def without_unique_symbols(binary: bytes) -> bytes:
    """The loader would share them with NumPy's libstdc++, which breaks both copies' streams."""
    table = ELFFile(io.BytesIO(binary)).get_section_by_name(".dynsym")
    start = table["sh_offset"]
    bindings = slice(start + BINDING_OFFSET, start + table["sh_size"], SYMBOL_BYTES)
    weaken = bytes(
        WEAK << 4 | info & 15 if info >> 4 == UNIQUE else info for info in range(256)
    )
    result = bytearray(binary)
    result[bindings] = result[bindings].translate(weaken)
    return bytes(result)


def private(name: str) -> str:
    """A name that no other package in the process has loaded, or will ask for."""
    return f"tagalong-{name}"


def bundle(environment: Path, folder: Path, binaries: list[Path]) -> None:
    libraries: dict[str, Path] = {}
    for binary in binaries:
        libraries |= libraries_of(binary, environment)
    # ldd lists a library under only one of its names, as with OpenBLAS.
    copies = {path.resolve(): private(name) for name, path in libraries.items()}
    renames = []
    for path in [*libraries.values(), *environment.glob("lib/*.so.*")]:
        if path.resolve() in copies:
            renames += ["--replace-needed", path.name, copies[path.resolve()]]

    def adopt(source: Path, target: Path, *options: str) -> None:
        target.write_bytes(without_unique_symbols(source.read_bytes()))
        search = f"$ORIGIN/{os.path.relpath(folder, target.parent)}"
        subprocess.run(["patchelf", *renames, *options, target], check=True)
        subprocess.run(
            ["patchelf", "--force-rpath", "--set-rpath", search, target], check=True
        )

    folder.mkdir()
    for source, name in copies.items():
        adopt(source, folder / name, "--set-soname", name)
    for binary in binaries:
        adopt(binary, binary)


if __name__ == "__main__":
    bundle(
        Path(sys.argv[1]).resolve(),
        Path(sys.argv[2]),
        [Path(name) for name in sys.argv[3:]],
    )
