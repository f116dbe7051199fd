"""The files that a job's row names. Each is read once, however many jobs name it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from xlfuncs.errors import FileError, quoted
from xlfuncs.files.secrets import LOGON
from xlfuncs.files.stream import Progress, unreported

T = TypeVar("T")


@dataclass(eq=False)
class FileCache:
    encoding: str | None = None
    progress: Progress = unreported
    named: set[Path] = field(default_factory=set)
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, read: Callable[..., T], *arguments: Hashable) -> T:
        if (read, arguments) not in self._results:
            self._results[read, arguments] = read(*arguments)
        result: T = self._results[read, arguments]
        return result


@dataclass
class References:
    """The filled file columns of one row. Their paths start from `folder`."""

    cells: Mapping[str, str]
    folder: Path
    cache: FileCache

    def __post_init__(self) -> None:
        for column, cell in self.cells.items():
            # Messages and the workbook quote these cells.
            if LOGON.search(cell) and not self.is_file(column):
                raise FileError(
                    f"{column} holds a LOGON command, which is not shown; name a file in its place"
                )

    def is_file(self, column: str) -> bool:
        try:
            return self._joined(column).is_file()
        except OSError:  # Such as a name that is too long.
            return False

    def path(self, column: str, otherwise: str = "") -> Path:
        """`otherwise` tells the user what else the column may hold."""
        if not self.is_file(column):
            rule = f"name a file, by its path from the job list's folder{otherwise}"
            raise FileError(f"{column} must {rule}, not {quoted(self.cells[column])}")
        self.cache.named.add(path := self._joined(column).resolve())
        return path

    def _joined(self, column: str) -> Path:
        # Explorer's "Copy as path" adds the quotes.
        return self.folder / self.cells[column].strip().strip('"').replace("\\", "/")
