"""`xlfuncs addin build`, and the file as readers other than its writer see it."""

import re
import sys
import warnings
from importlib.metadata import version
from zipfile import ZipFile

import pytest
from defusedxml import ElementTree
from openxml_audit import OpenXmlValidator

from xlfuncs.addin.runtime import Runtime, this_runtime
from xlfuncs.addin.vba import bridge_source, module_source, runtime_in
from xlfuncs.addin.xlam import write_addin
from xlfuncs.catalogue import FUNCTIONS
from xlfuncs.errors import FileError


@pytest.fixture(scope="module")
def addin(tmp_path_factory):
    path = tmp_path_factory.mktemp("addin") / "xlfuncs.xlam"
    write_addin(path, this_runtime(), force=False)
    return path


@pytest.fixture(scope="module")
def modules(addin):
    with warnings.catch_warnings(action="ignore"):  # Its use of pyparsing is deprecated.
        from oletools.olevba import VBA_Parser
    parser = VBA_Parser(addin.name, addin.read_bytes())
    return {name: code for _, _, name, code in parser.extract_macros()}


@pytest.mark.slow
def test_it_is_a_valid_addin(addin):
    assert OpenXmlValidator().validate(addin).errors == []
    with ZipFile(addin) as package:
        assert b"application/vnd.ms-excel.addin.macroEnabled.main+xml" in package.read("[Content_Types].xml")


def test_its_only_code_is_ours_for_this_python(modules):
    with_code = [name for name, code in modules.items() if re.search("Function|Sub", code)]
    assert with_code == ["xlfuncs.bas", "PythonBridge.cls"]
    assert modules["xlfuncs.bas"] == module_source()
    assert modules["PythonBridge.cls"].endswith(bridge_source(this_runtime()))
    assert "VB_Exposed = False" in modules["PythonBridge.cls"]
    built = runtime_in(modules["PythonBridge.cls"])
    assert (built.interpreter, built.xlwings_version) == (sys.executable, version("xlwings"))


def test_the_function_wizard_has_a_category_and_help(addin, modules):
    with ZipFile(addin) as package:
        book = ElementTree.fromstring(package.read("xl/workbook.xml"))
    groups = book.find("{*}functionGroups")
    assert [group.get("name") for group in groups] == ["xlfuncs"]
    category = int(groups.get("builtInGroupCount")) + 1
    helps = {it.get("name"): list(it.itertext()) for it in book.iterfind(".//{*}definedName")}
    assert set(helps) == {*FUNCTIONS, "SIZING_EXPLAIN"}
    lines = modules["xlfuncs.bas"].splitlines()
    for name, function in FUNCTIONS.items():
        assert helps[name] == [argument.help for argument in function.arguments]
        summary = function.summary.replace('"', '""')
        assert f'Attribute {name}.VB_Description = "{summary}"' in lines
        assert f'Attribute {name}.VB_ProcData.VB_Invoke_Func = " \\n{category}"' in lines
    assert "Public Function STAGING_BYTES(row_bytes, lob_bytes, Optional page_kb)" in lines


def compile_errors(path):
    from pyvbaanalysis import analyze_office_file

    return [
        each.code
        for found in analyze_office_file(path).values()
        for each in found
        if each.severity.value == "error"
    ]


@pytest.mark.slow
def test_its_vba_compiles(addin):
    assert compile_errors(addin) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sound", "planted"),
    [
        ("Optional page_kb", "Optional type"),
        ("nextStart = ", "nextStrat = "),
        ("bridge.CallPython", "bridge.Call_"),
    ],
)
def test_a_planted_fault_does_not_compile(tmp_path, monkeypatch, sound, planted):
    module, bridge = (
        code.replace(sound, planted) for code in (module_source(), bridge_source(this_runtime()))
    )
    monkeypatch.setattr("xlfuncs.addin.xlam.module_source", lambda: module)
    monkeypatch.setattr("xlfuncs.addin.xlam.bridge_source", lambda _: bridge)
    write_addin(tmp_path / "a.xlam", this_runtime(), force=False)
    assert compile_errors(tmp_path / "a.xlam")


@pytest.mark.parametrize("lost", [b"<extLst>", b"</sheets>"])
def test_a_blank_addin_that_has_changed_fails_loudly(tmp_path, monkeypatch, lost):
    class Changed(ZipFile):
        def read(self, name):
            return super().read(name).replace(lost, b"")

    monkeypatch.setattr("xlfuncs.addin.xlam.ZipFile", Changed)
    with pytest.raises(FileError, match=f"pyOpenVBA .*{lost.decode()}"):
        write_addin(tmp_path / "a.xlam", this_runtime(), force=False)
    assert list(tmp_path.iterdir()) == []


def test_build_replaces_a_file_only_with_force(cli, tmp_path):
    path = tmp_path / "my.xlam"
    path.write_text("old")
    refused = cli("addin", "build", "-o", path)
    assert (refused.status, path.read_text()) == (2, "old")
    assert "--force" in refused.err
    assert cli("addin", "build", "-o", path, "--force")[:2] == (0, f"Wrote {path}\n")
    assert path.read_bytes().startswith(b"PK")


def test_a_failed_build_leaves_the_old_file_whole(cli, tmp_path, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "my.xlam"
    path.write_text("old")
    monkeypatch.setattr("xlfuncs.addin.xlam.ZipFile", disk_full)
    assert "No space left" in cli("addin", "build", "-o", path, "--force").err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["build"], "-o xlfuncs.xlam"),
        (["build", "-o", "a.xlsx"], "must end in .xlam"),
        (["build", "-o", "missing/a.xlam"], "not written"),
        (["install", "-o", "a.xlam"], "-o goes with"),
        (["mend"], "invalid choice"),
    ],
)
def test_bad_input_writes_nothing(cli, tmp_path, monkeypatch, words, advice):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APPDATA", str(tmp_path))
    outcome = cli("addin", *words)
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert advice in outcome.err


@pytest.mark.parametrize("folder", ["C:\\$(x)", "C:\\\udcff"], ids=["macro", "no code page"])
def test_a_path_that_the_dll_would_garble_is_refused(tmp_path, folder):
    with pytest.raises(FileError, match="virtual environment"):
        write_addin(tmp_path / "a.xlam", Runtime(folder + r"\python.exe", folder, "1"), force=False)


def test_help_shows_an_example(cli):
    assert "xlfuncs addin build -o xlfuncs.xlam" in cli("addin", "build", "--help").out
