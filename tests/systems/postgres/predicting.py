"""A job's inputs and results, from its files."""

from xlfuncs.calc.evaluation import Evaluation
from xlfuncs.files.references import FileCache, References
from xlfuncs.joblist.origins import look_up
from xlfuncs.systems.postgres.system import POSTGRES


def origins(folder, cells, cache=None, **typed):
    found = look_up(POSTGRES, References(cells, folder, cache or FileCache()), typed)
    return {origin.input: origin for origin in found}


def results(**inputs):
    steps = Evaluation(
        {line: line.read(inputs[line.name]) for line in POSTGRES.inputs if line.name in inputs}
    )
    named = {demand.role: demand.step for demand in POSTGRES.demands} | dict(POSTGRES.reports)
    return {name: steps[step] for name, step in named.items()}


def predict(folder, cells, cache=None, **typed):
    found = origins(folder, cells, cache, **typed)
    return results(**{name: origin.value for name, origin in found.items()} | typed)
