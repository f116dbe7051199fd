"""What a shell script or batch file has written so far, and where that cannot be known.

Loops, conditions and other programs are not followed. Where one may add to a task that is half written, the
text gets a stand-in that reads as a variable.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from xlfuncs.files.shell.remarks import Lines

REDIRECT = re.compile(r"""(?<![\^<>])(?<!\s2)>>?[ \t]*+(?P<file>"[^"]*+"|[^\s"<>|;&=][^\s<>|;&]*+)""")
_UNKNOWN_TEXT = "$(output of a command)"
_TEE = re.compile(r"""\btee(?:[ \t]++-\S++)*+[ \t]++(?P<file>"[^"]*+"|[^\s<>|;&]++)""")
_COMMAND = re.compile(r"""#.*+|(?:"[^"]*+"|'[^']*+'|[<>]&|(?<!\s)#|[^;&|#]|(?<!\|)\|(?!\|))++""")
_KEYWORD = re.compile(
    r"[\s@!{}()]*+(?:(if|then|elif|else|fi|while|until|do|done)(?![\w=]))?\s*+", re.IGNORECASE
)
_GOVERNS_NEXT_LINE = re.compile(
    r"(?:&&|\|\|)[\s\\{(]*+$|^\s*+(?:if|for|\)\s*+else)\b.*\(\s*+$", re.IGNORECASE
)
_PRINTS = re.compile(r"(?:echo|printf?|cat|date|type)\b", re.IGNORECASE)
_SILENT = re.compile(
    r"[#\[<>]|\w++=|(?:cd|chmod|del|errorlevel|exit|export|local|mkdir|rm|set|sleep|test|touch|typeset)\s",
    re.IGNORECASE,
)


class Loader(NamedTuple):
    """How to know the scripts of the programs that a wrapper feeds."""

    program: re.Pattern[str]
    """Matches a command that runs one."""
    task_mark: re.Pattern[str]
    """Matches where a task starts or ends. Its one group is empty at a start."""
    part_of_task: re.Pattern[str]
    """Matches text that can only stand inside a task."""


class Output:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.texts: defaultdict[str | int, Lines] = defaultdict(list)
        """By file; by line for a command fed directly; and under "" for standard output."""
        self._half_written: dict[str | int, int] = {}
        """The texts that end inside a task, each with the block that last wrote to it."""
        self._blocks = [0]
        self._opened = 0

    def destination(self, number: int, command: str) -> str | int:
        if any(self._loader.program.match(piped.lstrip()) for piped in command.split("|")[1:]):
            return number
        named = (REDIRECT.search(command), _TEE.search(command))
        files = [re.sub(r'["{}]', "", match["file"]).lower() for match in named if match]
        files = files[::-1] if files[:1] == ["/dev/null"] else files
        files += [] if named[0] else [""]
        return next((file for file in files if file in self._half_written), files[0])

    def write(self, destination: str | int, number: int, body: Lines) -> None:
        text = "\n".join(line for _, line in body)
        inside = destination in self._half_written
        if not inside and self._loader.part_of_task.match(text):  # It may be one file under two names.
            self._doubt_all(number)
        elif self._half_written.get(destination) != self._blocks[-1]:
            self.doubt(destination, number)
        self.texts[destination] += body
        marks = self._loader.task_mark.findall(text)
        if (not marks[-1] if marks else inside) and isinstance(destination, str):
            self._half_written[destination] = self._blocks[-1]
        else:
            self._half_written.pop(destination, None)

    def doubt(self, destination: str | int, number: int) -> None:
        if destination in self._half_written and self.texts[destination][-1][1] != _UNKNOWN_TEXT:
            self.texts[destination].append((number, _UNKNOWN_TEXT))

    def run(self, number: int, commands: str) -> None:
        """Takes note of commands whose output we cannot read."""
        if _GOVERNS_NEXT_LINE.search(commands):
            self._doubt_all(number)
        for command in _COMMAND.findall(commands):
            at = 0
            while (keyword := _KEYWORD.match(command, at)) and keyword.end() > at:
                self._follow((keyword[1] or "").lower())
                at = keyword.end()
            prints = _PRINTS.match(command, at)
            if prints or (REDIRECT.search(command) and not command.startswith("#")):
                self.doubt(self.destination(number, command), number)
            if not prints and command[at:] and not _SILENT.match(f"{command} ", at):
                self._doubt_all(number)

    def _follow(self, keyword: str) -> None:
        if keyword in ("elif", "else", "fi", "done") and len(self._blocks) > 1:
            self._blocks.pop()
        if keyword in ("then", "else", "do"):
            self._opened += 1
            self._blocks.append(self._opened)

    def _doubt_all(self, number: int) -> None:
        for destination in self._half_written:
            self.doubt(destination, number)
