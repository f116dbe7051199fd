"""Writes the add-in file, and reads its VBA back."""

import re
import zlib
from importlib.metadata import version
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pyopenvba import ExcelFile, PyOpenVBAError, VBAModuleKind  # type: ignore[import-untyped]

from xlfuncs.addin.runtime import Runtime, refuse_unusable
from xlfuncs.addin.signatures import CATEGORY, UDFS, Udf
from xlfuncs.addin.vba import BRIDGE, BUILT_IN_CATEGORIES, MODULE, bridge_source, module_source
from xlfuncs.errors import FileError
from xlfuncs.files.output import replacing

_ARGUMENT_HELP = (
    '<ext uri="{8193D73E-4604-4355-AFF4-8A2333D13BE4}" '
    'xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main">'
)
_PROPERTIES = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
    '<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>xlfuncs</dc:title>'
    "<dc:description>Functions for sizing bulk data loads</dc:description></cp:coreProperties>"
)


def write_addin(path: Path, runtime: Runtime, *, force: bool) -> None:
    if path.suffix.lower() != ".xlam":
        raise FileError(f"{path}: an add-in's name must end in .xlam")
    refuse_unusable(runtime)
    with replacing(path, force=force) as scratch:
        scratch.touch()  # Fails if the folder is missing, where pyOpenVBA would create it.
        with ExcelFile.create_new(scratch) as addin:
            project = addin.vba_project()
            project.delete_module("Module1")
            project.add_module(MODULE, module_source())
            project.add_module(BRIDGE, bridge_source(runtime), kind=VBAModuleKind.other)
            addin.save()
        _describe(scratch)


def read_modules(path: Path) -> dict[str, str]:
    """The add-in's VBA by module; empty if the file is damaged."""
    try:
        with ExcelFile(path) as addin:
            return dict(addin.vba_modules())
    except (BadZipFile, PyOpenVBAError, zlib.error):
        return {}


def _describe(path: Path) -> None:
    """Adds what the Function Wizard reads from outside the VBA: the category and the arguments' help."""
    with ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    category = (
        f'<functionGroups builtInGroupCount="{BUILT_IN_CATEGORIES}">'
        f'<functionGroup name="{CATEGORY}"/></functionGroups>'
    )
    helps = "".join(map(_argument_help, sorted(UDFS, key=lambda udf: udf.name)))
    extension = f"{_ARGUMENT_HELP}<x14:definedNames>{helps}</x14:definedNames></ext>"
    _replace(parts, "xl/workbook.xml", "(?<=</sheets>)", category)
    _replace(parts, "xl/workbook.xml", "(?<=<extLst>)", extension)
    _replace(parts, "docProps/core.xml", "(?s).+", _PROPERTIES)
    with ZipFile(path, "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)


def _replace(parts: dict[str, bytes], name: str, pattern: str, new: str) -> None:
    xml, count = re.subn(pattern, lambda _: new, parts.get(name, b"").decode())
    if count != 1:
        raise FileError(
            f"pyOpenVBA {version('pyopenvba')} has another blank add-in than xlfuncs expects: {name} matches "
            f"{pattern} {count} times, not once; upgrade xlfuncs, or install an older pyOpenVBA"
        )
    parts[name] = xml.encode()


def _argument_help(udf: Udf) -> str:
    descriptions = "".join(
        f'<x14:argumentDescription index="{index}">{escape(text)}</x14:argumentDescription>'
        for index, text in enumerate(udf.helps.values())
    )
    return (
        f'<x14:definedName name="{udf.name}"><x14:argumentDescriptions count="{len(udf.helps)}">'
        f"{descriptions}</x14:argumentDescriptions></x14:definedName>"
    )
