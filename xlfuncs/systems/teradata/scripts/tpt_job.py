"""A TPT job: each APPLY to a Load, Update, Stream or Inserter operator is a task."""

import re
from collections.abc import Iterator, Mapping, Sequence

from xlfuncs.errors import quoted
from xlfuncs.files.shell.remarks import Lines
from xlfuncs.files.sql_names import VARIABLE, qualified
from xlfuncs.systems.teradata.names import column_key
from xlfuncs.systems.teradata.scripts.dml import Dml, read_dml
from xlfuncs.systems.teradata.scripts.facts import Import, Script, Task
from xlfuncs.systems.teradata.scripts.imports import character_of
from xlfuncs.systems.teradata.scripts.layout import Field, RecordLayout
from xlfuncs.systems.teradata.scripts.options import read_number
from xlfuncs.systems.teradata.scripts.outside_tasks import follow_emptying, follow_sql, settle_targets
from xlfuncs.systems.teradata.scripts.tpt_operators import Definitions, Operator
from xlfuncs.systems.teradata.scripts.tpt_syntax import Token, after, expressions, split_at, tokens_of
from xlfuncs.systems.teradata.statements import split_statements

DEFINE_JOB = re.compile(
    r"(?:^|\*/|\bSET\s++\S++)[ \t]*+DEFINE\s++JOB\s++\S++\s*+(?:\(|DESCRIPTION\b|/\*|$)", re.I | re.M
)
_SYSTEMS = {
    "LOAD": "fastload",
    "UPDATE": "multiload",
    "DELETER": "multiload",
    "STREAM": "tpump",
    "INSERTER": "tpump",
}
_WORK_TABLES = {"fastload": ["ErrorTable1"], "multiload": ["WorkTable"], "tpump": ["LogTable", "ErrorTable"]}
_FILE_READERS = ("DATACONNECTOR", "FILE_READER")
_FORMATS = {"DELIMITED": "VARTEXT", "TEXT": "TEXT"}


def read_job(text: Lines, variables: Mapping[str, list[str]], script: Script) -> None:
    """Adds to `script`."""
    tokens, whole = tokens_of(text)
    if not whole:
        script.warnings.append(
            f"line {text[-1][0]}: a bracket or quote is never closed; check that the job is whole"
        )
    reader = _JobReader(Definitions(variables, script.lacking), script)
    body = next((token.inside for token in after(tokens, "JOB") if token.word == "("), [])
    for item in _items(body):
        if item[0].word == "APPLY":
            reader.job.character_set = reader.job.text(after(after(tokens, "CHARACTER"), "SET"))
            reader.apply(item)
        else:
            reader.job.define(item)


def _items(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The statements of a job and of its steps. A SET needs no semicolon."""
    item: list[Token] = []
    for token in tokens:
        opens = token.word in ("DEFINE", "SET", "STEP", "APPLY") and bool(item) and item[0].word != "APPLY"
        if item and (opens or token.word == ";"):
            yield item
            item = []
        if item and item[0].word == "STEP" and token.word == "(":
            yield from _items(token.inside)
            item = []
        elif token.word != ";":
            item.append(token)
    yield from [item] if item else []


class _JobReader:
    def __init__(self, job: Definitions, script: Script) -> None:
        self.job, self._script = job, script
        self._steps = 0

    def apply(self, item: list[Token]) -> None:
        applies, *selects = split_at(item, "SELECT")
        tasks = []
        for clause in split_at(applies, "APPLY")[1:]:
            line, reference = (clause or item)[0].line, after(clause, "OPERATOR")
            consumer = self.job.operator(reference[0].inside if reference else [])
            groups = split_at(clause, "TO")[0]
            if consumer.type == "DDL":
                self._follow_ddl(groups, consumer)
            elif consumer.type in _SYSTEMS:
                tasks.append(self._task(line, groups, consumer, selects))
            elif consumer.type not in (
                "DATACONNECTOR",
                "FILE_WRITER",
                "OS",
                "OS_COMMAND",
                "SCHEMAP",
                "SCHEMAMAPPER",
            ):
                self._script.warnings.append(
                    f"line {line}: APPLY names no operator that we know, and is not sized"
                )
        self._steps += bool(tasks)
        self._script.tasks += tasks

    def _follow_ddl(self, groups: Sequence[Token], operator: Operator) -> None:
        self._script.own.database = self.job.value(operator, "WorkingDatabase")
        for group in filter(None, split_at(groups, ",")):
            for sql in (text for texts in expressions(group, self.job.resolve) for text in texts):
                lines = list(enumerate(sql.split("\n"), group[0].line))
                for statement in split_statements(lines, self._script.warnings):
                    self._script.sql_statements += 1
                    follow_sql(self._script, statement)

    def _task(self, line: int, groups: list[Token], consumer: Operator, selects: list[list[Token]]) -> Task:
        def value(attribute: str) -> str:
            return self.job.value(consumer, attribute)

        deletes = consumer.type == "DELETER" or value("DeleteTask").upper().startswith("Y")
        task = Task(
            "tpt", _SYSTEMS[consumer.type], "delete" if deletes else "import", line, step=self._steps + 1
        )
        database = self._script.own.database = value("WorkingDatabase")
        tables = self.job.values(consumer, "TargetTable")
        task.tables = tables if task.system != "tpump" else []
        task.targets = [qualified(name, database) for name in task.tables]
        task.work_tables = [
            qualified(name, database)
            for attribute in (["LogTable"] if deletes else _WORK_TABLES[task.system])
            for name in self.job.values(consumer, attribute)
        ]
        task.sessions = read_number(task, "sessions", line, value("MaxSessions") or None)
        self._read_dml(task, groups, qualified("".join(tables[:1]) or "${TargetTable}", database), database)
        if consumer.type == "STREAM":
            task.pack = read_number(task, "pack", line, value("Pack") or None)
            task.robust = {"Y": True, "N": False}.get(value("Robust")[:1].upper())
        elif consumer.type == "INSERTER":
            task.robust = False
            task.warnings.append(
                f"line {line}: the Inserter operator has no log, and is sized as tpump for its growth"
            )
        settle_targets(task, self._script)
        if deletes:
            task.size_as_delete()
            for texts in expressions(groups, self.job.resolve):
                follow_emptying(self._script, "".join(texts).strip().removesuffix(";"))
        else:
            task.imports = [
                self._import(task, select, value("DateForm"), database) for select in selects or [[]]
            ]
            task.warn_of_several_imports()
        return task

    def _read_dml(self, task: Task, groups: list[Token], target: str, database: str) -> None:
        """The statements for a row are the sum over the groups, with the largest branch of a CASE."""
        branches: list[list[Token]] = [[]]
        in_condition = False
        for token in groups:
            in_condition = token.word == "WHEN" or (in_condition and token.word != "THEN")
            if token.word in ("THEN", "ELSE"):
                branches.append([])
            elif not in_condition:
                branches[-1].append(token)
        counts, why = [], ""
        for branch in branches:
            texts = [text for texts in expressions(branch, self.job.resolve) for text in texts]
            before = len(task.dml)
            for text, following in zip(texts, [*texts[1:], ""], strict=False):
                if text.upper() == "$INSERT":
                    named = "$INSERT" in [token.word for token in branch[-2:-1]] and following
                    task.dml.append(Dml("INSERT", qualified(named or target, database)))
                elif found := read_dml(re.sub(r"(?s)/\*.*?\*/|--[^\n']*+(?=\n)", " ", text), database):
                    task.dml += found
                elif (
                    VARIABLE.match(text.strip())
                    and text != following
                    and "$INSERT" not in map(str.upper, texts)
                ):
                    why = f"{quoted(text)} holds its statements"
            counts.append(len(task.dml) - before)
        if task.system == "fastload":
            task.dml_per_row, task.updates = 1, False
        elif why or not task.dml:
            why = f"line {task.line}: {why or 'APPLY has no statement that we can read'}"
            task.unknown |= dict.fromkeys(("dml_per_row", "updates"), why)
        else:
            task.dml_per_row = counts[0] + max(counts[1:], default=0)
            task.updates = any(dml.verb == "UPDATE" for dml in task.dml)
            task.lines |= dict.fromkeys(("dml_per_row", "updates"), task.line)

    def _import(self, task: Task, select: list[Token], date_form: str, database: str) -> Import:
        reference = after(select, "OPERATOR")
        producer = self.job.operator(reference[0].inside if reference else [])

        def value(attribute: str) -> str:
            return self.job.value(producer, attribute)

        reads_file = producer.type in _FILE_READERS
        form = value("Format").upper() if reads_file else ""
        # With no schema, a file is taken to hold the target's columns.
        inferred = value("Table") or ("".join(task.targets[:1]) if reads_file else "")
        schema = producer.schema or ([Token(task.line, qualified(inferred, database))] if inferred else [])
        layout = self.job.layout(
            schema,
            task.line,
            self.job.session(date_form),
            delimited=form == "DELIMITED" or (not form and reads_file),
        )
        layout = _selected(layout, split_at(split_at(select, "FROM")[0], ","), task.line)
        if after(reference, "WHERE"):
            task.warnings.append(
                f"line {task.line}: SELECT has a WHERE, and every row is counted; type rows if fewer pass"
            )
        if not reads_file:
            return Import("", None, layout=layout, uncountable="the rows come from no file")
        skipped, delimiter = value("SkipRows") or "0", value("TextDelimiter") or "|"
        known = (
            not (value("AccessModuleName") or value("FileList").upper().startswith("Y"))
            and skipped.isdecimal()
        )
        return Import(
            "/".join(filter(None, (value("DirectoryPath"), value("FileName") or "${FileName}"))),
            _FORMATS.get(form, form or None),
            character_of(value("TextDelimiterHex"))
            if value("TextDelimiterHex")
            else None
            if VARIABLE.search(delimiter) and delimiter[1:]
            else {"TAB": "\t", "\\T": "\t"}.get(delimiter.upper(), delimiter),
            layout,
            first=int(skipped[:14]) + 1 if known else 1,
            uncountable="" if known else "an access module, a file list or a variable chooses the records",
            quoted=value("QuotedData").upper()[:1] not in ("", "N"),
        )


def _selected(layout: RecordLayout, columns: list[list[Token]], line: int) -> RecordLayout:
    """A column that SELECT leaves out is not sent."""
    names = {column_key(token.text) for column in columns for token in column}
    if names == {"*"}:
        return layout
    if layout.tables or not names <= {field.name for field in layout.fields}:
        return layout._replace(
            doubt=layout.doubt or f"line {line}: SELECT derives columns, or we cannot read it"
        )
    fields: list[Field] = [field._replace(sent=field.name in names) for field in layout.fields]
    return layout._replace(parts=tuple(fields))
