"""Writing a file so that a failure leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xlfuncs.errors import FileError


def refuse_to_replace(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise FileError(f"{path}: is a folder; give a file name")
    if path.exists() and not force:
        raise FileError(f"{path}: already exists; add --force to replace it")


@contextmanager
def replacing(path: Path, *, force: bool) -> Iterator[Path]:
    """Yields a scratch path, and renames that file to `path` once the block has succeeded."""
    try:
        refuse_to_replace(path, force=force)
        target = path.resolve()
        scratch = target.with_name(f"~xlfuncs-{os.getpid()}{target.suffix}")
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        advice = " If it is open in Excel, close it." if isinstance(error, PermissionError) else ""
        reason = error.strerror or error
        raise FileError(f"{path}: not written ({reason}); nothing was changed.{advice}") from error
