"""A data file or a dump as text, a piece at a time."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.stream import Progress, blocks

PIECE = 64 * 1024
LONGEST_ROW = 256 * 1024 * 1024


def pieces(path: Path, encoding: str | None, report: Progress) -> Iterator[str]:
    """Each ends with a line, and so does the last."""
    encoding = encoding or "UTF-8"
    unfinished: list[str] = []
    try:
        for text in codecs.iterdecode(_parts(path, report), encoding):
            if end := text.rfind("\n") + 1:
                yield "".join([*unfinished, text[:end]])
                unfinished.clear()
            elif len(unfinished) * PIECE > LONGEST_ROW:
                raise FileError(f"{path}: has a line of over 256 MiB; type rows and data_bytes instead")
            unfinished.append(text[end:])
    except LookupError as error:
        raise FileError(f"{path}: cannot be read as {encoding} ({error})") from error
    except UnicodeError as error:
        place = f"{path}, line {_undecodable_line(path, encoding)}"
        raise FileError(f"{place}: is not {encoding}; name its encoding with --encoding") from error
    if last := "".join(unfinished):
        yield last + "\n"


def _undecodable_line(path: Path, encoding: str) -> int:
    line = 1
    with suppress(UnicodeError):
        for text in codecs.iterdecode(
            (each for block in blocks(path) for each in block.splitlines(True)), encoding
        ):
            line += text.count("\n")
    return line


def _parts(path: Path, report: Progress) -> Iterator[bytes]:
    for block in blocks(path, report):
        for start in range(0, len(block), PIECE):
            yield block[start : start + PIECE]
