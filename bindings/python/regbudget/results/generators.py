"""The answers for code generators: on a function of their own, and on its descriptor."""

from typing import Any

from .._record import Record
from .functions import Demand


class Usage(Record):
    vgprs: int
    agprs: int
    sgprs: int
    lds: int
    dynamic_lds: int
    workgroup: list[int]


class Pressure(Record):
    sgprs: int
    vgprs: int
    agprs: int
    avgprs: int
    sgpr_tuples: int
    vgpr_tuples: int
    agpr_tuples: int
    avgpr_tuples: int


class LiveParts(Record):
    value: int
    parts: int


class LiveBlock(Record):
    live_in: list[LiveParts]
    live_out: list[LiveParts]
    loop_depth: int


class Liveness(Record):
    blocks: list[LiveBlock]
    pressures: list[Pressure]
    max_pressure: Pressure
    undefined: list[int]


class LiveValue(Record):
    value: int
    registers: int
    hindrance: str | None


class FunctionPeak(Record):
    kind: str
    count: int
    instruction: int | None
    values: list[LiveValue]


class FunctionPressure(Demand):
    peak: FunctionPeak
    undefined: list[int]


class Register(Record):
    kind: str
    first: int


class Copy(Record):
    instruction: int
    use: int


class Assignment(Record):
    _shown = ("fits", "total_vgprs", "least", "sgprs", "waves")
    fits: bool
    total_vgprs: int
    vgprs: int
    agprs: int
    sgprs: int
    least: int
    waves: int
    usage: Usage
    registers: list[Register]
    copies: list[Copy]
    on_top: list[int]
    undefined: list[int]


class Fault(Record):
    code: str
    value: int | None
    other: int | None
    instruction: int | None


class Move(Record):
    value: int
    copy: int
    defs: list[int]
    before: int
    cost: float


class Rewrite(Record):
    _shown = ("reached", "cost", "before", "after", "moves")
    reached: bool
    cost: float
    before: Demand
    after: Demand
    moves: list[Move]
    obstacle: FunctionPeak | None
    values: list[dict[str, Any]]
    blocks: list[dict[str, Any]]
    origins: list[int]


class TimedDemand(Demand):
    cycles: float


class Schedule(Record):
    order: list[int]
    before: TimedDemand
    after: TimedDemand


class CodeFigures(Record):
    total_vgprs: int
    sgprs: int
    spills: float
    waves: int
    cycles: float


class Optimized(Record):
    _shown = ("changed", "outcome", "before", "after")
    changed: bool
    outcome: str
    before: CodeFigures
    after: CodeFigures
    aim: int | None
    rejected: CodeFigures | None
    values: list[dict[str, Any]]
    blocks: list[dict[str, Any]]
    origins: list[int]
    registers: list[Register] | None
    copies: list[Copy]


class MachinePlace(Register):
    lane: int | None


class MachineStep(Record):
    """It has `origin`, `defs` and `uses`, or `move`, or `swap`."""

    origin: int | None
    defs: list[MachinePlace] | None
    uses: list[MachinePlace] | None
    move: dict[str, dict[str, Any]] | None
    swap: list[MachinePlace] | None


class MachineBlock(Record):
    successors: list[int]
    instructions: list[MachineStep]


class ArgumentPlace(Record):
    value: int
    place: MachinePlace


class AddedSteps(Record):
    moves: float
    scratch_accesses: float
    repeats: float


class MachineCode(Record):
    """If `fits` is false, it has only `obstacle` and `undefined`."""

    _shown = ("fits", "obstacle", "total_vgprs", "sgprs", "scratch", "waves", "added")
    fits: bool
    obstacle: int | None
    total_vgprs: int
    vgprs: int
    agprs: int
    sgprs: int
    scratch: int
    waves: int
    usage: Usage
    has_spills: bool
    added: AddedSteps
    arguments: list[ArgumentPlace]
    blocks: list[MachineBlock]
    undefined: list[int]


class CodeFault(Record):
    code: str
    block: int
    step: int | None
    value: int | None


class DescriptorFields(Record):
    vgpr_field: int
    sgpr_field: int
    accum_field: int


class Allocation(Record):
    total_vgprs: int
    sgprs: int | None
    accum_offset: int | None


class Directive(Record):
    name: str
    value: int


class Directives(Record):
    directives: list[Directive]

    def __str__(self) -> str:
        return "\n".join(f"{line.name} {line.value}" for line in self.directives)


class Alignment(Record):
    alignment: int
