"""Does what the add-in's VBA does, for one call. `doctor` runs this as a program, so that it can stop it."""

import ctypes
import sys
from importlib import import_module
from typing import Any

CALL = ("MLOAD_LOG_BYTES", (15_000_000, 100_000))
VENDORS_ANSWER = 260_330.0
_START_IF_NEEDED = 1


class Variant(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_uint64), ("content", ctypes.c_void_p), ("unused", ctypes.c_void_p))


def start_server(dll: str, command: str) -> int:
    """The address of the COM server that the DLL starts with `command`. It ends when this process does."""
    if sys.platform != "win32":
        raise OSError("the xlwings DLL runs on Windows only")
    import_module("pythoncom")  # Initialises COM, as Excel has by then.
    result = Variant()
    activate = ctypes.WinDLL(dll).XLPyDLLActivateAuto
    if activate(ctypes.byref(result), command.encode("mbcs"), _START_IF_NEEDED):
        raise OSError(f"the DLL says: {ctypes.wstring_at(result.content)}")
    return int(result.content)


def dispatch(address: int) -> Any:
    pythoncom = import_module("pythoncom")
    server = pythoncom.ObjectFromAddress(address, pythoncom.IID_IDispatch)
    return import_module("win32com.client.dynamic").DumbDispatch(server)


if __name__ == "__main__":
    try:
        print(dispatch(start_server(*sys.argv[1:])).CallUDF("xlfuncs.udfs", *CALL))
    except Exception as error:
        # A COM error carries the server's traceback, last line first. The DLL's text is wanted whole.
        details = getattr(error, "excepinfo", None)
        sys.exit(str(details[2]).splitlines()[0] if details else " ".join(str(error).split()))
