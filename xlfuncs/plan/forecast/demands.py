"""The size of one run of each job, and the list of all that jobs demand of containers."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import accumulate
from typing import cast

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.calc.expression import Expr, Operand, all_of, any_of, if_, is_number, node, round_up
from xlfuncs.calc.formulas import added, first_of
from xlfuncs.calc.model import Line, Step, lines_behind
from xlfuncs.calc.spelling import substituted
from xlfuncs.calc.table import Column, Table
from xlfuncs.calc.units import Unit
from xlfuncs.errors import quoted
from xlfuncs.plan.inputs import INTERVAL_DAYS, ONCE
from xlfuncs.plan.system import Demand, Lasts
from xlfuncs.plan.typed import NAMES_TARGET, SAYS_NONE, JobTable, TypedPlan

# What is missing from a job's sizes. From NOT_KEPT_THERE on, a container cannot be said to fit.
NOT_KEPT, NOT_KEPT_THERE, NOT_SIZED = 1, 2, 3


def days_apart(every_days: Expr) -> Expr:
    # In hours, since a sheet cannot spell a twenty-fourth in full.
    hours = {word: round(days * 24, 1) for word, days in INTERVAL_DAYS.items()} | {ONCE: 24}
    # Not a lookup, whose list of words would keep the formula from being shared.
    in_hours = first_of([(every_days.equals(word), each) for word, each in hours.items() if each != 24], 24)
    return if_(is_number(every_days), every_days, in_hours / 24)


class JobSizes:
    """`columns` has the column that stands for each input and step of the model.

    What a run keeps comes first. `finish` adds the rest, which may depend on what the job holds.
    """

    def __init__(self, typed: TypedPlan, table: JobTable) -> None:
        self.table = table
        self.system = system = table.system
        self.count = len(table.jobs)
        self.steps = [line for line in system.lines if isinstance(line, Step)]
        self.columns: dict[Line, Column] = {line: table[line.name] for line in system.inputs}
        table.live = table.add("Worked out", all_of(table.filled, typed.is_valid), idle=False)
        if schedule := system.schedule:
            days = if_(table["every_days"].equals(ONCE), 0, days_apart(table["every_days"]))
            self.columns[schedule.interval] = table.add(schedule.interval.label, days, Unit.DAYS)
            self.columns |= {schedule.keep_days: table["keep_days"], schedule.replaces: table["replaces"]}
        as_typed, factor = dict(self.columns), typed.settings["volume_factor"]
        for line in system.volumes:
            label = f"{line.name} at the volume factor"
            self.columns[line] = table.add(label, round_up(table[line.name] * factor), line.unit)
        self.totals: dict[Lasts, Column] = {}
        self.problems: list[str] = []
        kept = [*system.keeping.steps, *(each.step for each in self.demands(Lasts.KEPT))]
        self._add_steps(lines_behind(kept) if schedule else self.steps)
        self._add_total(Lasts.KEPT, "In all kept by each run")
        self.past = self._past_run(
            as_typed, self.evaluation if factor.value == 1 else self._evaluation(as_typed)
        )

    def finish(self, most_held: Callable[[], Expr], purges: Callable[[], Expr]) -> None:
        if schedule := self.system.schedule:
            for line, formula in ((schedule.most_held, most_held()), (schedule.purges, purges())):
                self.columns[line] = self.table.add(line.label, formula, line.unit)
            self._add_steps(self.steps)
        self._add_total(Lasts.RUN, "In all while it runs")
        self.missing = self.table.add(
            f"Missing: {NOT_KEPT} what it keeps, {NOT_KEPT_THERE} that in a named container, {NOT_SIZED} a "
            "size",
            self._missing(),
        )

    def _add_steps(self, lines: Iterable[Line]) -> None:
        steps = [line for line in lines if isinstance(line, Step) and line not in self.columns]
        self.evaluation = self._evaluation(self.columns)
        self.problems += self._faults(steps)
        for step in steps:
            label, values = f"{step.name}: {step.label}", self._values(self.evaluation, step)
            self.columns[step] = self.table.assumed(label, step.formula, values, step.unit)

    def _add_total(self, lasts: Lasts, label: str) -> None:
        total = added(*(self.columns[each.step] for each in self.demands(lasts)))
        self.totals[lasts] = self.table.add(label, total, self.system.unit)

    def demands(self, lasts: Lasts) -> list[Demand]:
        return [demand for demand in self.system.demands if demand.lasts is lasts]

    def _evaluation(self, inputs: dict[Line, Column]) -> Evaluation:
        return Evaluation({line: column.value[: self.count] for line, column in inputs.items()})

    def _values(self, evaluation: Evaluation, step: Step) -> list[object]:
        return evaluation.column(step, self.count) if self.count else []

    def _past_run(self, as_typed: dict[Line, Column], evaluation: Evaluation) -> dict[Line, Column]:
        """The steps behind what is kept, at the typed volume: volume_factor leaves the past alone."""
        results = [demand.step for demand in self.demands(Lasts.KEPT)]
        steps = [line for line in lines_behind(results) if isinstance(line, Step)]
        uses = Counter(leaf for step in steps for leaf in step.formula.leaves())
        columns: dict[Line, Expr] = {line: as_typed[line] for line in self.system.volumes}
        for step in steps:
            if any(leaf in columns for leaf in step.formula.leaves()):
                formula = substituted(step.formula, lambda line: columns.get(line, line))
                if not isinstance(formula, Column) and (uses[step] > 1 or step in set(results)):
                    label, values = f"{step.name} of a past run", self._values(evaluation, step)
                    formula = self.table.assumed(label, formula, values, step.unit)
                columns[step] = formula
        return {step: cast(Column, columns.get(step, self.columns[step])) for step in results}

    def _missing(self) -> Expr:
        system, table = self.system, self.table
        missing: Expr = node(0)
        if system.keeping_inputs:
            unsaid = if_(table.says.equals(NAMES_TARGET), NOT_KEPT_THERE, NOT_KEPT)
            if all(line.default is not None for line in system.inputs):
                unsaid = if_(self.totals[Lasts.RUN] > 0, unsaid, NOT_SIZED)
            missing = if_(any_of(table.says.equals(SAYS_NONE), self.totals[Lasts.KEPT] > 0), 0, unsaid)
        return missing if system.floor is None else if_(self.columns[system.floor], NOT_SIZED, missing)

    def _faults(self, steps: list[Step]) -> Iterator[str]:
        volumes = {
            line: Step(f"{line.label}, at the volume factor", line, line.unit) for line in self.system.volumes
        }
        faults = self.evaluation.faults([*volumes.values(), *steps], self.count) if self.count else {}
        for row, fault in faults.items():
            job = self.table.jobs[row]
            yield f"{job.place}: job {quoted(job.name)}: {fault}"


class Demands(Table):
    """A row for each job and demand that lasts alike. `job` counts through the systems' tables in turn."""

    def __init__(self, title: str, sizes: Collection[JobSizes], lasts: Lasts) -> None:
        self._blocks = [(each, demand) for each in sizes for demand in each.demands(lasts)]
        super().__init__(title, sum(each.table.height for each, _ in self._blocks))
        self._before = dict(
            zip(sizes, accumulate((each.table.height for each in sizes), initial=0), strict=False)
        )
        self.job = self.gather("Its row in All jobs", lambda each, _: each.table.number + self._before[each])
        self.container = self.gather(title, lambda each, demand: each.table.container_numbers[demand])

    def gather(
        self, label: str, formula: Callable[[JobSizes, Demand], Operand], unit: Unit = Unit.NONE
    ) -> Column:
        pieces = [
            (each.table.height, each.table.if_live(formula(each, demand))) for each, demand in self._blocks
        ]
        return self.stacked(label, pieces, unit)

    def of_job(self, sizes: JobSizes, column: Column) -> Expr:
        """A column of All jobs, in a formula for `gather`."""
        return column.at(sizes.table.number + self._before[sizes])
