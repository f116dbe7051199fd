"""The names of tables, which may or may not say their database, and the words that define them."""

import re
from collections.abc import Sequence

# Stands for a value that only a shell, a batch file or the loader itself would know.
VARIABLE = re.compile(r"(?<!\w)\$|\$[\w{(]|[._]\$|`|&\w|%[\w~]|!\w+!|\{\{|<\w+>|(?<!\w)#\w+#")
_WHOLE_VARIABLE = re.compile(
    r"""\$\{[^{}]*+\} | \$\([^()]*+\) | `[^`]*+` | \$\w++  # A shell's.
    | (?P<mark>[%!\#])\w++(?P=mark) | %%?~?\w++  # A batch file's, or a scheduler's.
    | \{\{[^{}]*+\}\} | <\w++> | &\w++\.?  # A template's, or the loader's own.
    | [`$].*+""",
    re.VERBOSE,
)
STRING = re.compile(r"'[^']*+'")
CREATE_TABLE = r"\bCREATE\s++(?:\w++\s++){0,4}?TABLE\b"
CREATE_INDEX = r"\bCREATE\s++(?:UNIQUE\s++)?INDEX\b"
# CT is also a column and a state, so it takes a column list, an option or AS to make it CREATE TABLE.
CT = r"""(?x: \bCT[ \t]++ (?:"[^"\n]*+"|[^\s,("])++ \s*+  # The table's name, and then one of:
    (?: \(\s*+[^\s(),]++\s++[\w"]  # a column and its type,
      | AS\s++[\w"(]  # the table that it copies, or an option.
      | ,\s*+(?:NO|FALLBACK|DUAL|BEFORE|AFTER|LOCAL|NOT|JOURNAL|WITH|CHECKSUM|DEFAULT|FREESPACE|MAP)\b ))"""


def same_name(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names agree in all the parts that both give, from the right."""
    return bool(one and other) and all(a == b for a, b in zip(one[::-1], other[::-1], strict=False))


def wildcarded(name: str, mark: str = "*") -> str:
    """The name with `mark` for each variable."""
    return _WHOLE_VARIABLE.sub(mark, name)


def qualified(name: str, database: str) -> str:
    """`database` is that of the last DATABASE statement, if there was one."""
    return f"{database}.{name}" if database and "." not in name else name
