"""The Python that an add-in starts, and the xlwings DLL that starts it."""

import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from xlfuncs.errors import FileError

# Python inherits Excel's current folder, which may be a received workbook's. -E and -P keep that off
# sys.path, and chdir keeps it out of the search for DLLs and programs. -I would lose `pip install --user`.
PYTHON_FLAGS = ("-E", "-P")
# os._exit runs before xlwings' own exit hook, which would end every Excel that has no window.
SERVER_ARGUMENTS = (
    f'{" ".join(PYTHON_FLAGS)} -c "import atexit, os, sys; os.chdir(sys.prefix); '
    "import xlwings; atexit.register(os._exit, 1); xlwings.serve('$(CLSID)')\""
)


class Runtime(NamedTuple):
    interpreter: str
    dll_folder: str
    xlwings_version: str

    def dll(self, bits: int) -> Path:
        """Excel loads the DLL of its own bitness, whatever Python's is."""
        return Path(self.dll_folder, f"xlwings{bits}-{self.xlwings_version}.dll")

    @property
    def server_command(self) -> str:
        return f'"{self.interpreter}" {SERVER_ARGUMENTS}'


def this_runtime() -> Runtime:
    # xlwings is not imported: on Windows it ends every Excel that has no window when Python exits.
    xlwings = distribution("xlwings")
    dlls = (Path(file.locate()) for file in xlwings.files or () if file.match("xlwings*.dll"))
    folder = next((dll.resolve().parent for dll in dlls if dll.exists()), sys.prefix)
    return Runtime(sys.executable, str(folder), xlwings.version)


def refuse_unusable(runtime: Runtime) -> None:
    """The DLL takes paths in the ANSI code page, and reads $(...) as a macro."""
    code_page = "mbcs" if sys.platform == "win32" else "utf-8"
    for path in (runtime.interpreter, runtime.dll_folder):
        if "$(" in path or path.encode(code_page, "replace").decode(code_page) != path:
            raise FileError(
                f"{path}: xlwings cannot start Python from a path that has $( or a letter outside "
                r"the system's code page; install xlfuncs in a virtual environment such as C:\xlfuncs"
            )
