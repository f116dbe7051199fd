"""Checks the installed add-in against this Python, in the order that a call depends on things."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from xlfuncs.addin.last_start import last_failure
from xlfuncs.addin.runtime import PYTHON_FLAGS, Runtime
from xlfuncs.addin.trial import CALL, VENDORS_ANSWER
from xlfuncs.addin.vba import BRIDGE, MODULE, bridge_source, module_source, runtime_in
from xlfuncs.addin.xlam import read_modules

TIME_LIMIT_SECONDS = 20
_INSTALL = "close Excel and run `xlfuncs addin install`"
BLOCKED_UNDER_EXCEL = (
    'Two Microsoft Defender rules stop Python under Excel alone: "Block all Office applications from '
    'creating child processes" and "Block Win32 API calls from Office macros". Ask your IT staff about '
    "them, or use `xlfuncs add-functions`, which needs no add-in."
)
_NOT_ACTIVATED = (
    "this is a conda Python, and Excel starts it without activating its environment, so it may miss its "
    "DLLs: install xlfuncs in a Python from python.org; if that is not the cause, "
)


class Check(NamedTuple):
    """`fix` is empty if the check passed."""

    finding: str
    fix: str = ""


def examine(path: Path, here: Runtime) -> Iterator[Check]:
    """Each check counts on those before it, so stop at the first that fails."""
    if not path.is_file():
        yield Check(f"add-in: there is no {path}", _INSTALL)
        return
    modules = read_modules(path)
    built = runtime_in("".join(modules.values()))
    if built is None:
        yield Check(f"add-in: {path} is damaged, or is not one that xlfuncs built", _INSTALL)
        return
    yield Check(f"add-in: {path}")
    yield _check_interpreter(built, here)
    yield _check_xlwings(built, here)
    yield _check_dlls(built, here)
    yield _check_functions(built, modules)
    yield _check_call(built)
    if reason := last_failure():
        yield Check(
            f"Excel: its last try to start Python failed with: {' '.join(reason.split())}",
            f"{BLOCKED_UNDER_EXCEL} Then press Ctrl+Alt+F9 in a workbook that calls a function.",
        )


def _check_interpreter(built: Runtime, here: Runtime) -> Check:
    if not Path(built.interpreter).is_file():
        return Check(f"Python: the add-in starts {built.interpreter}, which is gone", _INSTALL)
    if Path(built.interpreter) != Path(here.interpreter):
        return Check(
            f"Python: the add-in starts {built.interpreter}, but this is {here.interpreter}",
            f'to use this one, {_INSTALL}; to check that one, run "{built.interpreter}" '
            "-m xlfuncs addin doctor",
        )
    return Check(f"Python: {built.interpreter}")


def _check_xlwings(built: Runtime, here: Runtime) -> Check:
    if built.xlwings_version != here.xlwings_version:
        finding = f"xlwings: the add-in needs {built.xlwings_version}, but Python has {here.xlwings_version}"
        return Check(finding, _INSTALL)
    return Check(f"xlwings: {built.xlwings_version}")


def _check_dlls(built: Runtime, here: Runtime) -> Check:
    for bits in (64, 32):
        if not built.dll(bits).is_file():
            fix = _INSTALL if here.dll(bits).is_file() else f"{_reinstall(here)}, then {_INSTALL}"
            return Check(f"DLL: there is no {built.dll(bits)}", fix)
    return Check(f"DLL: {built.dll(64)}, and the one for 32-bit Excel")


def _check_functions(built: Runtime, modules: dict[str, str]) -> Check:
    if modules.get(MODULE) == module_source() and modules.get(BRIDGE, "").endswith(bridge_source(built)):
        return Check("functions: those of this xlfuncs")
    return Check("functions: the add-in was built by another version of xlfuncs", _INSTALL)


def _check_call(runtime: Runtime) -> Check:
    dll = runtime.dll(64 if sys.maxsize > 2**32 else 32)
    python = [runtime.interpreter, *PYTHON_FLAGS]
    conda = _NOT_ACTIVATED if _is_conda() else ""
    try:
        trial = _run([*python, "-m", "xlfuncs.addin.trial", str(dll), runtime.server_command])
    except subprocess.TimeoutExpired:
        return Check(
            f"call: no answer in {TIME_LIMIT_SECONDS} seconds",
            f"{conda}try again, since a first start is slow; if it stays so, have your security software "
            f"allow {runtime.interpreter}",
        )
    except OSError as error:
        fix = f"repair that Python, or from another one {_INSTALL}"
        return Check(f"call: {runtime.interpreter} did not start ({error.strerror})", fix)
    answer = trial.stdout.strip()
    if answer == str(VENDORS_ANSWER):
        name, arguments = CALL
        how = "through the DLL and COM server" + (", with conda not activated" if conda else "")
        return Check(f"call: {name}{arguments} = {VENDORS_ANSWER:,.0f}, {how}")
    reason = f"the answer was {answer}" if answer else trial.stderr.strip().rpartition("\n")[2]
    # This must not import xlwings, whose exit hook ends every Excel that has no window.
    imports = (
        f'"{runtime.interpreter}" {" ".join(PYTHON_FLAGS)} -c "import pythoncom, xlfuncs.addin.signatures"'
    )
    return Check(
        f"call: {reason or f'Python stopped with status {trial.returncode}'}",
        f"{conda}to see why, run {imports}; xlfuncs must be installed, not on PYTHONPATH; "
        f"for the rest, {_reinstall(runtime)}",
    )


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    """Output goes to files: a pipe would be waited on for as long as anything that it started lives."""
    with TemporaryFile("w+", errors="replace") as out, TemporaryFile("w+", errors="replace") as err:
        status = subprocess.call(
            command,
            env=_excel_environment(),
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            timeout=TIME_LIMIT_SECONDS,
        )
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(command, status, out.read(), err.read())


def _is_conda() -> bool:
    return Path(sys.base_prefix, "conda-meta").is_dir()


def _excel_environment() -> dict[str, str]:
    """Without what `conda activate` adds: Excel is not started from that prompt."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CONDA_")}
    if _is_conda():
        folders = (
            folder for folder in os.get_exec_path() if not Path(folder).is_relative_to(sys.base_prefix)
        )
        environment["PATH"] = os.pathsep.join(folders)
    return environment


def _reinstall(runtime: Runtime) -> str:
    pip = f'"{runtime.interpreter}" -m pip'
    return f"run {pip} install --force-reinstall xlwings=={runtime.xlwings_version}"
