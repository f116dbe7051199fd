"""The texts that a shell script or batch file writes out: here-documents and echoed lines."""

import re
from collections.abc import Iterator
from itertools import chain

from xlfuncs.files.shell.output import REDIRECT, Loader, Output
from xlfuncs.files.shell.remarks import REMARK, Lines, lines_until, skip_block_remark, without_remarks

_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*+\\?["']?(?P<end>[^\s"'<>|;&)]++)""")
_ECHO = re.compile(
    r"""(?P<before>(?:[ \t({@]|then\b|else\b|do\b)*+)
    (?P<command>echo|printf?|write-output) (?:[.(]|\b)
    (?P<option>[ \t]++-[a-z]++)? [ \t]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_BATCH = re.compile(r"[ \t]*+(?:ECHO\b|(?i:@echo|rem\s|set\s++\w++=|>>?\s*+\S++\s++echo))")
_COPY = re.compile(r"\b(?:cat|tee|type)\b", re.IGNORECASE)
_ONE_COMMAND = re.compile(r"""(?:"[^"]*+"|'[^']*+'|>&|[^;&|]|\|(?!\|))*+""")
_SHELL_PIECE = re.compile(r"""\\(?P<escaped>[$`"'\\])|[^\\"'|>;&]++|.""")
_ESCAPED = re.compile(r"""\\[$`"'*;()|]|\^.""")


def embedded_texts(lines: Lines, loader: Loader) -> list[Lines]:
    """One text for each file written to, for each command fed directly, and for standard output."""
    output = Output(loader)
    shell = lines[0][1].startswith("#!")
    batch = not shell and any(_BATCH.match(line) for _, line in lines)
    for number, line in (remaining := iter(lines)):
        if REMARK.match(line) or skip_block_remark(line, remaining):
            continue
        leading = REDIRECT.match(line.lstrip())  # A batch file may put the redirection first.
        command = line.lstrip()[leading.end() :] if leading else line
        if echo := _ECHO.match(command):
            output.run(number, echo["before"])
            argument = command[echo.end() :]
            if argument.startswith(("'", '"')) and not batch:  # A batch file prints its quotes.
                body, after = _shell_words(chain([(number, argument)], remaining))
                body = [(at, part) for at, text in body for part in text.split("\\n")]
            else:
                body, after = _unquoted_words(number, argument)
            own, others = _first_command(after)
            output.write(output.destination(number, line if leading else own), number, body)
            output.run(number, others)
        elif here := _HERE_DOCUMENT.search(line):
            body = [(at, text.replace("\\$", "$")) for at, text in lines_until(here["end"], remaining)]
            copy = _COPY.search(line)
            output.run(number, line[: copy.start()] if copy else line)
            output.write(output.destination(number, line) if copy else number, number, without_remarks(body))
        else:
            output.run(number, line)
    return list(output.texts.values())


def _first_command(commands: str) -> tuple[str, str]:
    first = _ONE_COMMAND.match(commands)
    assert first
    return first[0], commands[first.end() :]


def _unquoted_words(number: int, argument: str) -> tuple[Lines, str]:
    """What one echo prints, and the rest of its command."""
    redirects = list(REDIRECT.finditer(argument))
    cut = redirects[-1].start() if redirects else len(argument)
    return [(number, _ESCAPED.sub(lambda escape: escape[0][1], argument[:cut]))], argument[cut:]


def _shell_words(lines: Iterator[tuple[int, str]]) -> tuple[Lines, str]:
    """The same for quoted words, which may run over several lines."""
    body: Lines = []
    quote = ""
    for number, line in lines:
        printed: list[str] = []
        for piece in _SHELL_PIECE.finditer(line):
            text = piece[0]
            if text in ("'", '"') and quote in ("", text):
                quote = "" if quote else text
            elif not quote and text in "|>;&":
                return [*body, (number, "".join(printed))], line[piece.start() :]
            elif piece["escaped"] and quote == "'":
                # A backslash escapes nothing here, so a quote after it still closes the string.
                quote, kept = ("", "\\") if piece["escaped"] == "'" else (quote, text)
                printed.append(kept)
            else:
                printed.append(piece["escaped"] or text)
        body.append((number, "".join(printed).removesuffix("\\")))
        if not quote and not line.endswith("\\"):
            break
    return body, ""
