"""A job that no vendor's model covers: its sizes are typed."""

from xlfuncs.calc.inputs import Whole
from xlfuncs.calc.model import Model, Step
from xlfuncs.calc.units import GB, Unit
from xlfuncs.plan.system import Demand, Lasts, System


class Typed(Model):
    """Any other job."""

    temporary_bytes = Whole("Space that a run takes while it lasts", Unit.BYTES, default=0)
    kept_bytes = Whole("Space that each run keeps", Unit.BYTES, default=0)

    temporary = Step("Space while it runs", temporary_bytes, Unit.BYTES)
    kept = Step("Kept by each run", kept_bytes, Unit.BYTES)


OTHER = System(
    name="other",
    title="Other",
    inputs=(Typed.temporary_bytes, Typed.kept_bytes),
    leading=(Typed.temporary_bytes, Typed.kept_bytes),
    large_sizes=(Typed.temporary_bytes, Typed.kept_bytes),
    volumes=(Typed.temporary_bytes, Typed.kept_bytes),
    demands=(Demand("temporary", Typed.temporary, Lasts.RUN), Demand("kept", Typed.kept, Lasts.KEPT)),
    example={"job": "web_logs", "kept_bytes": GB // 50, "note": "Made up: a feed that keeps 20 MB a night."},
)
