"""What a MultiLoad script says. None always means that it is not known."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PureWindowsPath
from typing import NamedTuple

from xlfuncs.files.sql_names import wildcarded
from xlfuncs.systems.teradata.ddl.table import Table


class Import(NamedTuple):
    """An IMPORT command: its file, and how the records are laid out."""

    file: str
    format: str | None
    delimiter: str | None = None
    sent: tuple[bool, ...] = ()
    """For each field of a record, whether it goes to the database. Empty where that is not known."""
    first: int = 1
    last: int | None = None
    uncountable: str = ""
    """Why the file's lines are not the records that are loaded, if they may not be."""
    declared_bytes: int = 0
    """The layout's `using_bytes`."""

    def may_name(self, name: str) -> bool:
        """Whether some value of its variables and wildcards makes `file` this name."""
        pattern = PureWindowsPath(wildcarded(self.file)).name
        return fnmatchcase(name.lower().removesuffix(".gz"), pattern.lower().removesuffix(".gz"))


@dataclass
class Task:
    kind: str
    line: int
    tables: list[str]
    using_bytes: int | None = None
    dml_per_row: int | None = None
    updates: bool | None = None
    checkpoint: int | None = None
    sessions: int | None = None
    targets: list[str] = field(default_factory=list)
    """The `tables`, each with the database that a DATABASE statement gives it."""
    created: list[Table] = field(default_factory=list)
    """The targets that the script itself creates."""
    imports: list[Import] = field(default_factory=list)
    layout_tables: list[str] = field(default_factory=list)
    """Those that .TABLE commands name."""
    lines: dict[str, int] = field(default_factory=dict)
    """The line behind each fact that the script states, whether or not its value could be read."""
    unknown: dict[str, str] = field(default_factory=dict)
    """Why a fact is None, where the script should have settled it."""
    warnings: list[str] = field(default_factory=list)

    @property
    def defines_targets(self) -> bool:
        return bool(self.targets) and [bool(table.columns) for table in self.created] == [True] * len(
            self.targets
        )


class Script(NamedTuple):
    tasks: list[Task]
    sql_statements: int
    warnings: list[str]
    """Those about no one task."""
