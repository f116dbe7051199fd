"""One run of each job of a system: its model's steps, and the container that each demand goes to."""

from collections.abc import Iterator

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import all_of, if_, round_up
from xlfuncs.calc.formulas import added
from xlfuncs.calc.model import Line, Step
from xlfuncs.calc.table import Column
from xlfuncs.errors import quoted
from xlfuncs.plan.system import Lasts
from xlfuncs.plan.typed import JobTable, TypedPlan


class JobSizes:
    """`columns` has the column that stands for each input and step of the model."""

    def __init__(self, typed: TypedPlan, table: JobTable) -> None:
        self.table = table
        self.system = system = table.system
        self.columns: dict[Line, Column] = {line: table[line.name] for line in system.inputs}
        factor = typed.settings["volume_factor"]
        table.live = table.add("Worked out", all_of(table.filled, typed.is_valid), idle=False)
        for line in system.volumes:
            label = f"{line.name} at the volume factor"
            self.columns[line] = table.add(label, round_up(table[line.name] * factor), line.unit)
        self.count = len(table.jobs)
        self.evaluation = Evaluation(
            {line: column.value[: self.count] for line, column in self.columns.items()}
        )
        self.steps = [line for line in system.lines if isinstance(line, Step)]
        self.problems = list(self._faults())
        for step in self.steps:
            values = self.evaluation.column(step, self.count) if self.count else []
            self.columns[step] = table.assumed(f"{step.name}: {step.label}", step.formula, values, step.unit)

        self.totals = {
            lasts: table.add(
                label,
                added(*(self.columns[each.step] for each in system.demands if each.lasts is lasts)),
                system.unit,
            )
            for lasts, label in ((Lasts.RUN, "In all while it runs"), (Lasts.KEPT, "In all kept by each run"))
        }
        is_floor = 0 if system.floor is None else if_(self.columns[system.floor], 1, 0)
        self.is_floor = table.add("Its sizes are a floor", is_floor)
        keeps = bool(system.keeping_inputs)
        self.uncounted = table.add(
            "Nothing is kept, and no 0 says so",
            if_(table.says_none, 0, if_(self.totals[Lasts.KEPT] > 0, 0, int(keeps))),
        )

    def _faults(self) -> Iterator[str]:
        volumes = {
            line: Step(f"{line.label}, at the volume factor", line, line.unit) for line in self.system.volumes
        }
        faults = self.evaluation.faults([*volumes.values(), *self.steps], self.count) if self.count else {}
        for row, fault in faults.items():
            job = self.table.jobs[row]
            yield f"{job.place}: job {quoted(job.name)}: {fault}"
