"""Runs in Windows Python: the installed add-in's VBA calls the real DLL and COM server.

Reads pickled formulas from standard input, and writes what their cells would show.
"""

import ctypes
import pickle
import sys
import winreg
from ctypes import byref, c_long, c_uint, c_void_p
from itertools import chain, product
from pathlib import Path

import pythoncom

from xlfuncs.addin.installation import installed_path
from xlfuncs.addin.trial import Variant, dispatch, start_server
from xlfuncs.addin.xlam import read_modules

sys.path.append(str(Path(__file__).parents[2]))  # Last, so that xlfuncs is the wheel's.
from tests.addin.calls import Error
from tests.addin.vba_host import Excel

# pywin32 would send every error as "argument missing", so arguments are put together by hand.
converter = ctypes.PyDLL(pythoncom.__file__)
converter.PyCom_PyObjectFromVariant.restype = ctypes.py_object
ctypes.windll.oleaut32.SafeArrayCreate.restype = c_void_p
invoke = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * 8)(6, "Invoke")


class Arguments(ctypes.Structure):
    _fields_ = (("values", c_void_p), ("names", c_void_p), ("count", c_uint), ("name_count", c_uint))


def array(cells, *shape):
    bounds = (c_long * 4)(*(number for length in shape for number in (length, 0)))
    address = ctypes.windll.oleaut32.SafeArrayCreate(pythoncom.VT_VARIANT, len(shape), bounds)
    for index, cell in zip(product(*map(range, shape)), cells, strict=True):
        ctypes.oledll.oleaut32.SafeArrayPutElement(
            c_void_p(address), (c_long * 2)(*index), byref(variant(cell))
        )
    return Variant(pythoncom.VT_ARRAY | pythoncom.VT_VARIANT, address)


def variant(value):
    if isinstance(value, Error):
        return Variant(pythoncom.VT_ERROR, value.com_code)
    if isinstance(value, list) and isinstance(value[0], list):
        return array(chain(*value), len(value), len(value[0]))
    converted = Variant()
    converter.PyCom_VariantFromPyObject(ctypes.py_object(value), byref(converted))
    return converted


class Windows:
    def load(self, path, flags):
        self.dll = path
        return bool(ctypes.windll.kernel32.LoadLibraryExA(path.encode("mbcs"), None, flags))

    def start(self, command):
        try:
            self.server = start_server(self.dll, command)
        except OSError as error:
            return str(error).removeprefix("the DLL says: ")
        return ""

    def save(self, application, section, name, setting):
        """As VBA's SaveSetting is documented to."""
        path = rf"Software\VB and VBA Program Settings\{application}\{section}"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, setting)

    def call(self, module, name, values):
        member = dispatch(self.server)._oleobj_.GetIDsOfNames("CallUDF")
        last_first = (Variant * 3)(array(values, len(values)), variant(name), variant(module))
        arguments, result = Arguments(ctypes.addressof(last_first), None, 3, 0), Variant()
        no_interface, exception = bytes(16), ctypes.create_string_buffer(64)
        call = (
            member,
            no_interface,
            0,
            pythoncom.DISPATCH_METHOD,
            byref(arguments),
            byref(result),
            exception,
        )
        invoke(c_void_p(self.server), *call, None)
        return converter.PyCom_PyObjectFromVariant(byref(result))


excel = Excel(read_modules(installed_path()), Windows())
pickle.dump([excel.show(*formula) for formula in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
