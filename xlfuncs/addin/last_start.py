"""Why Excel last failed to start Python, as the add-in notes it in the user's registry for `doctor`."""

import sys
from contextlib import suppress

FAILURE_SETTING = ("xlfuncs", "addin", "last_failure")  # As VBA's SaveSetting takes it.
_APPLICATION, _SECTION, _VALUE = FAILURE_SETTING
_APPLICATION_KEY = rf"Software\VB and VBA Program Settings\{_APPLICATION}"
_KEY = rf"{_APPLICATION_KEY}\{_SECTION}"


def last_failure() -> str:
    """Empty if the last start succeeded, or there was none."""
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _KEY) as key:
            return str(winreg.QueryValueEx(key, _VALUE)[0])
    return ""


def forget_failure() -> None:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError):
            for key in (_KEY, _APPLICATION_KEY):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
