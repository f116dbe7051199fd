"""Text that holds a password, as when a line of a script is pasted into a list. It is never shown."""

import re
from collections.abc import Sequence

LOGON = re.compile(
    r'(?<![\w"])\.[ \t]*+LOG(?:ON|DATA)\s|(?:^|;)\s*+LOGON\s|\bLOGON\s++[^\s,;(/]++[ \t]*+/[^*]',
    re.IGNORECASE,
)
"""Any logon command, for a cell that should hold a file's name or a query."""

# A note may speak of logons, so any other cell counts only if it has the shape of the command.
_CREDENTIALS = re.compile(
    r"""  ^\s*+ (?:\.\s*+LOG(?:ON|DATA)\s++\S | LOGON\s++[^\s,/]++/[^\s,]++\s*+(?:,|$))  # A pasted line.
        | (?:\.LOGON\s++[^\s,]++\s*+, | \bLOGON\s++[^\s,/]++/[^\s,]++,) \s*+\S          # One inside a note.
        | ^[\s,]*+ (?:VARCHAR\s++)? \w*password \s*+ = \s*+ \S""",
    re.IGNORECASE | re.VERBOSE,
)


def holds_credentials(texts: Sequence[str]) -> bool:
    joined = " ".join(texts).lower()
    return ("log" in joined or "password" in joined) and any(map(_CREDENTIALS.search, texts))
