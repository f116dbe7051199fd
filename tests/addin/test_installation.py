"""install, uninstall and doctor, in a made-up profile. The wine tier runs them for real."""

import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from xlfuncs.addin.runtime import Runtime
from xlfuncs.addin.signatures import CATALOGUED
from xlfuncs.cli import addin_command

DEFENDER_RULES = (
    "Block all Office applications from creating child processes",
    "Block Win32 API calls from Office macros",
)


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    runtime = Runtime(str(tmp_path / "python.exe"), str(tmp_path), "1.2.3")
    for path in (Path(runtime.interpreter), runtime.dll(32), runtime.dll(64)):
        path.touch()
    monkeypatch.setenv("APPDATA", str(tmp_path / "App Data"))
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(addin_command, "ON_WINDOWS", True)
    monkeypatch.setattr("xlfuncs.addin.doctor.last_failure", lambda: "")
    monkeypatch.setattr("xlfuncs.addin.installation.forget_failure", lambda: None)
    monkeypatch.setattr(addin_command, "this_runtime", lambda: runtime)
    return runtime


@pytest.fixture
def installed(cli, runtime, tmp_path):
    assert cli("addin", "install").status == 0
    return tmp_path / "App Data/Microsoft/Excel/XLSTART/xlfuncs.xlam"


@pytest.fixture
def trial(monkeypatch):
    run = Mock(return_value=subprocess.CompletedProcess([], 0, "260330.0\n", ""))

    def call(command, *, stdout, stderr, **options):
        outcome = run(command, **options)
        print(outcome.stdout, end="", file=stdout)
        print(outcome.stderr, end="", file=stderr)
        return outcome.returncode

    monkeypatch.setattr(subprocess, "call", call)
    return run


@pytest.fixture
def diagnosis(cli, installed, trial):
    def run():
        status, out, _ = cli("addin", "doctor")
        *_, failure, fix = out.splitlines()
        assert (status, failure[:6], fix[:3]) == (1, "FAILED", "fix")
        return f"{failure} {fix}"

    return run


@pytest.mark.parametrize("action", ["install", "uninstall", "doctor"])
def test_other_platforms_are_told_what_to_use(cli, runtime, tmp_path, monkeypatch, action):
    monkeypatch.setattr(addin_command, "ON_WINDOWS", False)
    outcome = cli("addin", action)
    assert outcome.status == 2
    assert "xlfuncs template functions" in outcome.err
    assert not (tmp_path / "App Data").exists()


def test_both_can_be_repeated_and_leave_other_addins_alone(cli, installed):
    other = installed.with_name("xlwings.xlam")
    other.write_text("theirs")
    assert cli("addin", "install").out.startswith(f"Installed {installed}\n")
    assert set(installed.parent.iterdir()) == {installed, other}
    assert cli("addin", "uninstall") == (0, f"Removed {installed}\n", "")
    assert cli("addin", "uninstall") == (0, "The add-in is not installed.\n", "")
    assert [file.read_text() for file in installed.parent.iterdir()] == ["theirs"]


@pytest.mark.parametrize(("action", "blocked"), [("install", "replace"), ("uninstall", "unlink")])
def test_an_open_excel_is_named(cli, installed, monkeypatch, action, blocked):
    monkeypatch.setattr(Path, blocked, Mock(side_effect=PermissionError(13, "In use")))
    outcome = cli("addin", action)
    assert outcome.status == 2
    assert "Excel" in outcome.err.partition("In use")[2]


def test_the_store_python_is_refused(cli, runtime, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "WindowsApps" / "Python"))
    assert "python.org" in cli("addin", "install").err
    assert not (tmp_path / "App Data").exists()


def test_doctor_passes_a_sound_installation(cli, installed, runtime, trial):
    status, out, _ = cli("addin", "doctor")
    assert (status, [line.split()[0] for line in out.splitlines()]) == (0, ["ok"] * 6 + ["note"])
    assert all(rule in out for rule in DEFENDER_RULES)
    command = trial.call_args.args[0]
    assert (command[0], command[-1]) == (runtime.interpreter, runtime.server_command)


def test_doctor_finds_no_addin(installed, diagnosis):
    installed.unlink()
    assert f"there is no {installed} fix     close Excel and run `xlfuncs addin install`" in diagnosis()


@pytest.mark.parametrize("damage", ["empty", "cut short", "overwritten"])
def test_doctor_finds_a_damaged_addin(installed, diagnosis, damage):
    whole = installed.read_bytes()
    at = whole.index(b"xl/vbaProject.bin") + 20
    overwritten = whole[:at] + b"\xff" * 100 + whole[at + 100 :]
    installed.write_bytes({"empty": b"", "cut short": whole[:at], "overwritten": overwritten}[damage])
    assert "is damaged" in diagnosis()


def test_doctor_finds_python_gone(runtime, diagnosis):
    Path(runtime.interpreter).unlink()
    assert "which is gone" in diagnosis()


@pytest.mark.parametrize(
    ("change", "finding"),
    [({"interpreter": "other.exe"}, "but this is other.exe"), ({"xlwings_version": "2.0"}, "Python has 2.0")],
)
def test_doctor_finds_another_runtime(runtime, diagnosis, trial, monkeypatch, change, finding):
    monkeypatch.setattr(addin_command, "this_runtime", lambda: runtime._replace(**change))
    assert finding in diagnosis()
    trial.assert_not_called()


@pytest.mark.parametrize("bits", [32, 64])
def test_doctor_finds_a_dll_missing(runtime, diagnosis, bits):
    runtime.dll(bits).unlink()
    assert f"xlwings{bits}-1.2.3.dll" in diagnosis()
    assert "--force-reinstall xlwings==1.2.3" in diagnosis()


def test_doctor_finds_other_functions(diagnosis, monkeypatch):
    monkeypatch.setattr("xlfuncs.addin.vba.CATALOGUED", CATALOGUED[1:])
    assert "another version of xlfuncs" in diagnosis()


@pytest.mark.parametrize(
    ("outcome", "finding"),
    [
        (subprocess.TimeoutExpired([], 20), "no answer in 20 seconds"),
        (subprocess.CompletedProcess([], 0, "260331.0", ""), "the answer was 260331.0"),
        (subprocess.CompletedProcess([], 1, "", "Traceback\nNo module named x\n"), "call: No module named x"),
        (subprocess.CompletedProcess([], 5, "", ""), "stopped with status 5"),
        (OSError(8, "Not a program"), "Not a program"),
    ],
)
def test_doctor_reports_a_failed_call(diagnosis, trial, outcome, finding):
    trial.side_effect = [outcome]
    assert finding in diagnosis()


def test_doctor_shows_why_excel_could_not_start_python(diagnosis, monkeypatch):
    said = "Could not create Python process.\nError message: Access is denied."
    monkeypatch.setattr("xlfuncs.addin.doctor.last_failure", lambda: said)
    report = diagnosis()
    assert all(words in report for words in (said.replace("\n", " "), *DEFENDER_RULES))


def test_doctor_tries_a_conda_python_as_excel_starts_it(diagnosis, trial, tmp_path, monkeypatch):
    trial.return_value = subprocess.CompletedProcess([], 1, "", "DLL load failed")
    assert "conda" not in diagnosis().replace(str(tmp_path), "")
    (tmp_path / "conda-meta").mkdir()
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "Library" / "bin"), "system"]))
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path))
    assert "conda Python, and Excel starts it without activating" in diagnosis()
    environment = trial.call_args.kwargs["env"]
    assert (environment["PATH"], environment.get("CONDA_PREFIX")) == ("system", None)


def test_doctor_suggests_no_command_that_imports_xlwings(diagnosis, trial, monkeypatch):
    trial.return_value = subprocess.CompletedProcess([], 1, "", "failed")
    (command,) = re.findall(r'-c "import pythoncom, (.*?)"', diagnosis())
    monkeypatch.undo()
    program = f"import sys, {command}; print('xlwings' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
