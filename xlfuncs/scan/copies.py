"""Spare copies of other files in the scan."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from xlfuncs.files.stream import BLOCK

_WORD = r"(?:bak|bkp|bk|bck|backup|old|orig|original|prev|save|saved|copy)"
_DATE = r"(?:\d{4}[-_]?\d\d[-_]?\d\d(?:[-_]?\d{4,6})?)"
_MARK = re.compile(
    rf"""(?: [._-]{_WORD}(?:[._-]?(?:{_DATE}|\d{{1,3}}))?  # orders.mld.bak, orders_old2.mld
    | [ ]-[ ]copy(?:[ ]\(\d+\))? | [ ]copy(?:[ ]\d+)? | [ ]\(\d+\) | ~ )$  # Explorer, Finder and editors
    | ^copy[ ](?:\(\d+\)[ ])?of[ ]""",
    re.VERBOSE,
)
_DATED = re.compile(rf"[._-]{_DATE}$")
_FOLDER = re.compile(rf"_?(?:{_WORD}|backups|archive)(?:[ ._-]?{_DATE})?")


def find_copies(paths: Sequence[Path]) -> dict[Path, Path]:
    """Each file whose name marks it as a copy, with its original.

    A file whose original is not among the paths is no copy.
    """
    known = {(path.parent, path.name.lower()): path for path in paths}
    stems = {(path.parent, path.stem.lower()): path for path in paths if not _MARK.search(path.name.lower())}
    copies = {}
    for path in paths:
        originals = [known.get(place) for place in _places_of_original(path)]
        if _MARK.fullmatch(path.suffix.lower()):  # orders.bak
            originals.append(stems.get((path.parent, path.stem.lower())))
        if original := next((other for other in originals if other and other != path), None):
            copies[path] = original
    return copies


def find_identical(paths: Iterable[Path]) -> dict[Path, Path]:
    """Each small file with the same content as an earlier one. Both may be real, so neither is dropped."""
    first: dict[bytes, Path] = {}
    small = (path for path in paths if 0 < path.stat().st_size <= BLOCK)
    pairs = ((path, first.setdefault(sha256(path.read_bytes()).digest(), path)) for path in small)
    return {path: earlier for path, earlier in pairs if path != earlier}


def _places_of_original(path: Path) -> Iterator[tuple[Path, str]]:
    name, stem, suffix = path.name.lower(), path.stem.lower(), path.suffix.lower()
    names = [_MARK.sub("", name), _MARK.sub("", stem) + suffix]
    if "." in (undated := _DATED.sub("", name)):
        names.append(undated)
    for original in names:
        yield path.parent, original
        if _FOLDER.fullmatch(path.parent.name.lower()):
            yield path.parent.parent, original
