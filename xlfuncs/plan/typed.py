"""A plan's inputs as tables of columns, with the free rows that a workbook offers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from xlfuncs.calc.expression import Expr, if_
from xlfuncs.calc.formulas import added, count_where, if_error, name_key, or_else, position
from xlfuncs.calc.inputs import Input
from xlfuncs.calc.table import BLANK, Column, Figures, Table
from xlfuncs.calc.units import Unit
from xlfuncs.plan.inputs import ROLE_CONTAINER, CapacityInputs, ChangeInputs, JobInputs, inputs_of
from xlfuncs.plan.plan import Job, Plan
from xlfuncs.plan.system import Demand, Lasts, System

SPARE_JOBS = 30
SPARE_CONTAINERS = 10
SPARE_CHANGES = 20
# An empty plan has this many times as many free rows.
_EMPTY_ROOM = 2
# A container's size below this, typed with no unit, was probably meant in another.
FEW_BYTES = 1_000_000


class InputTable(Table):
    """Each input with its default filled in; blank where it has none."""

    def __init__(self, title: str, places: Sequence[str], spare: int) -> None:
        super().__init__(title, len(places) + spare)
        self.places = places
        self.inputs: dict[str, Column] = {}
        self.lines: dict[str, Input] = {}
        self.filled = self.given("In use", [*[True] * len(places), *[False] * spare])
        self.live = self.filled

    def __getitem__(self, name: str) -> Column:
        return self.inputs[name]

    def hold(self, name: str, line: Input, values: Iterable[object]) -> None:
        default = BLANK if line.default is None else line.default
        self.lines[name] = line
        self.inputs[name] = self.given(
            name, [default if value is None else value for value in values], line.unit
        )


class JobTable(InputTable):
    def __init__(self, system: System, jobs: Sequence[Job], spare: int, container_keys: Column) -> None:
        super().__init__(f"{system.title} jobs", [job.place for job in jobs], spare)
        self.system = system
        self.jobs = jobs
        for name, line in inputs_of(JobInputs).items():
            if name != "note":
                self.hold(name, line, (getattr(job, "name" if name == "job" else name) for job in jobs))
        for demand in system.demands:
            self.hold(demand.column, ROLE_CONTAINER, (job.role_containers.get(demand.role) for job in jobs))
        for line in system.inputs:
            self.hold(line.name, line, (job.inputs[line.name] for job in jobs))
        self.container_numbers = {
            demand: self.add(
                f"Container of {demand.role}", _container_number(self._container_for(demand), container_keys)
            )
            for demand in system.demands
        }
        says_none = [
            any(line.name in job.given and job.inputs[line.name] == 0 for line in system.keeping_inputs)
            for job in jobs
        ]
        self.says_none = self.given("A typed 0 says that it keeps nothing", says_none)

    @property
    def job_in_each_row(self) -> list[Job | None]:
        return [*self.jobs, *[None] * (self.height - len(self.jobs))]

    def _container_for(self, demand: Demand) -> Expr:
        return or_else(
            self[demand.column], self["container" if demand.lasts is Lasts.RUN else "target_container"]
        )


def _container_number(name: Expr, keys: Column) -> Expr:
    return if_error(position(name_key(name), keys.cells), 0)


class TypedPlan:
    def __init__(self, plan: Plan, systems: Iterable[System] = ()) -> None:
        """`systems` get a table even if they have no job."""
        self.plan = plan
        room = 1 if plan.jobs else _EMPTY_ROOM
        self.figures = Figures()
        self.settings = {
            name: self.figures.given(name, plan.settings[name], line.unit)
            for name, line in plan.known_settings.items()
        }
        self.is_valid = self.figures.given("The inputs pass their checks", True)

        self.containers = InputTable(
            "Containers", [each.place for each in plan.containers], SPARE_CONTAINERS * room
        )
        for name, line in inputs_of(CapacityInputs).items():
            if name != "note":
                values = (getattr(each, "name" if name == "container" else name) for each in plan.containers)
                self.containers.hold(name, line, values)
        self.container_keys = keys = self.containers.add(
            "Its name as jobs match it", name_key(self.containers["container"])
        )

        by_system: dict[System, list[Job]] = defaultdict(list, {system: [] for system in systems})
        for job in plan.jobs:
            by_system[job.system].append(job)
        self.jobs = {
            system: JobTable(system, jobs, SPARE_JOBS * room, keys) for system, jobs in by_system.items()
        }
        self.demands_in = {unit: self._count_demands(unit) for unit in (Unit.BYTES, Unit.ADDRESSES)}
        self.in_bytes = self.containers.add("Counts bytes", if_(self.demands_in[Unit.ADDRESSES] > 0, 0, 1))
        stores = {each.name for each in plan.containers if each.unit is Unit.ADDRESSES}

        def is_few_bytes(container: str, size: object, unitless: bool) -> bool:
            return (
                unitless and container not in stores and isinstance(size, float) and 0 < abs(size) < FEW_BYTES
            )

        self.few_bytes = {
            name: self.containers.given(
                f"{name} is a few plain bytes",
                [
                    is_few_bytes(each.name, getattr(each, name), name in each.unitless)
                    for each in plan.containers
                ],
            )
            for name, line in self.containers.lines.items()
            if line.unit is Unit.BYTES
        }

        self.changes = InputTable("Changes", [each.place for each in plan.changes], SPARE_CHANGES)
        for name, line in inputs_of(ChangeInputs).items():
            if name != "note":
                self.changes.hold(name, line, (getattr(each, name) for each in plan.changes))
        self.change_container = self.changes.add(
            "Container", _container_number(self.changes["container"], keys)
        )
        self.few_bytes["change"] = self.changes.given(
            "change is a few plain bytes",
            [is_few_bytes(each.container, each.change, each.unitless) for each in plan.changes],
        )

    def _count_demands(self, unit: Unit) -> Column:
        counts = (
            count_where((numbers.cells, "=", self.containers.number))
            for table in self.jobs.values()
            for demand, numbers in table.container_numbers.items()
            if demand.unit is unit
        )
        return self.containers.add(f"Demands in {unit}", added(*counts))

    @property
    def tables(self) -> list[InputTable]:
        return [self.containers, self.changes, *self.jobs.values()]
