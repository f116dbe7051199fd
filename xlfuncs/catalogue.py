"""Every worksheet function, and every system that a job can name."""

from xlfuncs.calc.function import Function, definition
from xlfuncs.errors import SizingError, did_you_mean, quoted
from xlfuncs.plan.system import System
from xlfuncs.systems.cold import addresses as cold
from xlfuncs.systems.informix import onutil
from xlfuncs.systems.informix import staging as informix
from xlfuncs.systems.neoview import mode as neoview_mode
from xlfuncs.systems.neoview import transporter as neoview
from xlfuncs.systems.other import sizes
from xlfuncs.systems.teradata import field_bytes, multiload

# A family is a heading in `xlfuncs list` and the docs, and a template if its files define a system.
FAMILIES = {
    "multiload": ("Teradata MultiLoad", [multiload, field_bytes]),
    "informix": ("Informix XPS pipe staging", [informix, onutil]),
    "cold": ("Fabasoft COLD", [cold]),
    "neoview": ("HP Neoview", [neoview, neoview_mode]),
    "general": ("General", [sizes]),
}


def _members(family: str) -> list[object]:
    return [member for module in FAMILIES[family][1] for member in vars(module).values()]


def functions_of(family: str) -> list[Function]:
    published = (member for member in _members(family) if hasattr(member, "definition"))
    return list(dict.fromkeys(map(definition, published)))


def systems_of(family: str) -> list[System]:
    return [member for member in _members(family) if isinstance(member, System)]


FUNCTIONS = {function.name: function for family in FAMILIES for function in functions_of(family)}
SYSTEMS = {system.name: system for family in FAMILIES for system in systems_of(family)}


def find_function(name: object) -> Function:
    key = str(name).strip().upper()
    if key not in FUNCTIONS:
        raise SizingError(
            f"function must be a sizing function, not {quoted(name)}{did_you_mean(key, FUNCTIONS)}"
        )
    return FUNCTIONS[key]
