"""The answers of `peak` and `spills`."""

from collections.abc import Callable
from typing import Any, ClassVar

from .._record import Record
from .kernels import Report
from .what_if import Advice, Budget, Forecast


class Demand(Forecast):
    _shown = ("total_vgprs", "sgprs", "waves", "outcome")
    sgprs: int
    vgprs: int
    agprs: int
    total_vgprs: int
    footprint: int
    waves: int


class Allocated(Record):
    total_vgprs: int
    agprs: int | None
    sgprs: int | None


class Expected(Record):
    """What LLVM's allocator is likely to take for MIR."""

    total_vgprs: int
    agprs: int
    waves: int


class Doubt(Record):
    line: int
    message: str


class SourceLine(Record):
    file: str
    line: int
    text: str | None


class Loop(Record):
    header: int
    depth: int
    source: str | None


class Place(Record):
    _shown: ClassVar[tuple[str, ...]] = ("opcode", "line", "loop_depth", "source")
    block: int | None
    line: int | None
    loop_header: int | None
    loop_depth: int | None
    opcode: str | None
    source: str | None
    source_is_near: bool | None


class Value(Record):
    """Its register class is `value["class"]`."""

    _shown = ("name", "registers", "variable")
    name: str
    variable: str | None
    parts: str
    registers: int
    single_def: bool
    defs: list[Place]
    uses: list[Place]


class ValueGroup(Place):
    _shown = ("registers", "role", "opcode", "loop_depth", "source")
    registers: int
    role: str
    single_def: bool
    values: list[str]
    variables: list[str]
    source_lines: list[SourceLine]


class Peak(Place):
    _shown = ("kind", "count", "line", "source")
    kind: str
    count: int
    single_def: int
    multi_def: int
    padding: int
    roles: dict[str, int]
    addresses_before_loop: int
    remedy: str | None
    place_count: int
    places: list[Place] | None
    groups: list[ValueGroup]
    values: list[Value]


class Spill(Place):
    _shown = ("kind", "line", "loop_depth", "source")
    kind: str


class SpillSite(Place):
    counts: dict[str, int]
    source_lines: list[SourceLine]


class SpillGroup(Record):
    loop: Loop | None
    counts: dict[str, int]
    sites: list[SpillSite]


class Function(Record):
    name: str
    demangled: str
    target: str
    origin: str | None
    stage: str
    before_scheduler: bool
    waves: int
    budget: Budget
    demand: Demand
    allocated: Allocated | None
    expected: Expected | None
    approximate: bool
    doubts: list[Doubt]
    has_source: bool
    callees: list[str]
    set_by: str | None
    advice: list[Advice]


class FunctionPeaks(Function):
    _shown = ("name", "target", "waves", "approximate", "peaks")
    peaks: list[Peak]
    hot_loop: Loop | None
    idle: list[ValueGroup]


class FunctionSpills(Function):
    _shown = ("name", "target", "waves", "approximate", "counts")
    counts: dict[str, int]
    spills: list[Spill]
    groups: list[SpillGroup]


class ChartedReport(Report):
    _shown = ("functions",)

    def __init__(self, data: dict[str, Any], text: str, draw: Callable[[], str]) -> None:
        super().__init__(data, text)
        self._draw = draw

    def _repr_svg_(self) -> str:
        return self._draw()


class Peaks(ChartedReport):
    functions: list[FunctionPeaks]


class Spills(ChartedReport):
    functions: list[FunctionSpills]
