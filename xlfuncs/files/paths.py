"""The files that a command line names."""

import glob
from collections.abc import Sequence
from pathlib import Path

from xlfuncs.errors import FileError

# Excel's lock files, our own half-written output, and hidden files.
_PASSED_OVER = ("~$", "~xlfuncs-", ".")


def expand(paths: Sequence[Path], *, recursive: bool) -> list[tuple[Path, bool]]:
    """Each file once, with whether it was named itself and not through its folder."""
    files: dict[Path, tuple[Path, bool]] = {}
    missing = []
    for given in paths:
        # Windows shells leave wildcards to the program.
        matches = [given] if given.exists() else _wanted(glob.glob(str(given)))  # noqa: PTH207
        if not matches:
            missing.append(f"{given}: no such file or folder")
        for path in matches:
            if path.is_dir():
                for file in _inside(path, recursive):
                    files.setdefault(file.resolve(), (file, False))
            else:
                files[path.resolve()] = (path, True)
    if missing:
        raise FileError(*missing)
    return list(files.values())


def _wanted(names: Sequence[str | Path]) -> list[Path]:
    paths = (path for path in map(Path, names) if not path.name.startswith(_PASSED_OVER))
    return sorted(paths, key=lambda path: str(path).lower())


def _inside(folder: Path, recursive: bool) -> list[Path]:
    files = []
    for path in _wanted(list(folder.iterdir())):
        if path.is_file():
            files.append(path)
        elif recursive and path.is_dir() and not path.is_symlink():
            files += _inside(path, recursive)
    return files
