"""A data file or a dump as text, a piece at a time."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from xlfuncs.errors import FileError
from xlfuncs.files.stream import Progress, blocks

PIECE = 64 * 1024
LONGEST_ROW = 256 * 1024 * 1024


def pieces(path: Path, encoding: str | None, report: Progress) -> Iterator[str]:
    """Each ends with a line, and so does the last."""
    encoding = encoding or "UTF-8"
    line = 1
    unfinished: list[str] = []
    try:
        for text in codecs.iterdecode(_parts(path, report), encoding):
            end = text.rfind("\n") + 1
            if end:
                yield "".join([*unfinished, text[:end]])
                line += text.count("\n")
                unfinished.clear()
            elif len(unfinished) * PIECE > LONGEST_ROW:
                raise FileError(
                    f"{path}, line {line}: is over 256 MiB long; type rows and data_bytes instead"
                )
            unfinished.append(text[end:])
    except LookupError as error:
        raise FileError(f"{path}: cannot be read as {encoding} ({error})") from error
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise FileError(
            f"{path}, line {line}: is not {encoding}; name its encoding with --encoding"
        ) from error
    if last := "".join(unfinished):
        yield last + "\n"


def _parts(path: Path, report: Progress) -> Iterator[bytes]:
    for block in blocks(path, report):
        for start in range(0, len(block), PIECE):
            yield block[start : start + PIECE]
