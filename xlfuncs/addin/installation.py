"""Installing is one file in the user's XLSTART folder, which Excel trusts and opens as it starts.

The registry's list of add-ins is left alone: Excel rewrites it on closing, and taking an entry out
means renumbering those of other add-ins.
"""

import os
import sys
from pathlib import Path

from xlfuncs.addin.last_start import forget_failure
from xlfuncs.addin.runtime import Runtime
from xlfuncs.addin.xlam import write_addin
from xlfuncs.errors import FileError


def installed_path() -> Path:
    roaming = os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming"
    return Path(roaming, "Microsoft", "Excel", "XLSTART", "xlfuncs.xlam")


def install(runtime: Runtime) -> None:
    if "WindowsApps" in Path(sys.base_prefix).parts:
        raise FileError(
            "the Microsoft Store's Python writes to a private copy of AppData, where Excel would not "
            "find the add-in; install Python from python.org, and xlfuncs in that"
        )
    path = installed_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_addin(path, runtime, force=True)
    forget_failure()


def uninstall() -> bool:
    """Whether there was an add-in to remove."""
    forget_failure()
    path = installed_path()
    try:
        path.unlink()
    except FileNotFoundError:
        return False
    except PermissionError as error:
        raise FileError(f"{path}: not removed ({error.strerror}). If Excel is open, close it.") from error
    return True
