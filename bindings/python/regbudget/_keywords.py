"""The keywords of each function, for type checkers. They are the keys of the JSON protocol and the command's flags."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

from ._record import Record

Path: TypeAlias = str | os.PathLike[str]
# One number, or the least and the most.
Range: TypeAlias = int | Sequence[int]
Bank: TypeAlias = Literal["sgpr", "vgpr", "agpr"]
Kind: TypeAlias = Bank | Literal["avgpr"]
TakenBy: TypeAlias = Literal["both", "wave", "thread"]
# A value's number, or `value` with its flags.
Operand: TypeAlias = int | Mapping[str, object]
# A dict, or the part of a result that has the same keys.
Object: TypeAlias = Mapping[str, object] | Record


class Mode(TypedDict, total=False):
    rules: str | None
    wave_size: int | None
    cu_mode: bool | None
    dynamic_vgpr_block: int | None
    trap_handler: bool | None


class Launch(Mode, total=False):
    vgprs: int | None
    agprs: int | None
    total_vgprs: int | None
    sgprs: int | None
    lds: int | None
    dynamic_lds: int | None
    workgroup: Range | None
    waves_per_eu: Range | None
    grid: int | None
    compute_units: int | None


class Limits(Mode):
    waves: int


class Budget(Mode, total=False):
    attributes: Mapping[str, str] | None


class Pair(Budget):
    a: Mapping[str, int]
    b: Mapping[str, int]


class Compare(Pair, total=False):
    max_waves: int | None


class Pressure(Budget):
    pressure: Mapping[str, int]


class Fit(Pressure, total=False):
    waves: int | None


class Nops(Mode, total=False):
    hazard: int | None
    padding: int | None


class Graph(TypedDict):
    blocks: Sequence[Mapping[str, object]]


class Profile(Graph, total=False):
    entry_waves: int
    source: Sequence[Mapping[str, object]]


class Traits(TypedDict, total=False):
    recomputable: bool
    cost: float
    reads_state: int
    writes_state: int
    attached: bool
    fixed_operands: bool
    masked_by: int
    reads_own_lane: bool
    boundary: bool
    call: bool
    latency: int
    after: Sequence[int]


class Allowance(Budget, total=False):
    waves: int | None


class Goal(Allowance, total=False):
    goal: Literal["fits", "vectors_fit", "no_scratch"] | None


class Reserving(Allowance, total=False):
    reserved: Sequence[Object] | None


class Effort(Allowance, total=False):
    effort: int | None


class Search(Reserving, total=False):
    aim: int | None
    effort: int | None


class Allocate(Reserving, total=False):
    clobbered: Sequence[Object] | None
    allows_scratch: bool | None
    effort: int | None


class Optimize(Goal, total=False):
    reserved: Sequence[Object] | None
    effort: int | None
    seeks_waves: bool | None


class Assign(Search, Graph):
    values: Sequence[Mapping[str, object]]


class Copies(Reserving, total=False):
    copies: Sequence[Object] | None


class Assigned(Copies):
    registers: Sequence[Object]


class Tuple(Mode):
    kind: Kind
    count: int


class Usage(Mode):
    usage: Object


class Directives(Usage, total=False):
    vcc: bool | None
    flat_scratch: bool | None


class Fields(Mode, total=False):
    vgpr_field: int | None
    sgpr_field: int | None
    accum_field: int | None


class Kernels(Mode, total=False):
    config: Path | None
    name: str | None
    target: str | None
    workgroup: Range | None
    dynamic_lds: int | None
    halved_vgprs: bool | None
    exclude: str | Sequence[str] | None
    objdump: Path | None
    include_dirs: Sequence[Path]
    defsym: Sequence[str]


class Diff(Kernels, total=False):
    source: bool


class Inspect(Kernels, total=False):
    sort: str | None
    top: int | None
    read_code: bool


class Rules(TypedDict, total=False):
    min_waves: int | None
    no_spills: bool
    max_spills: int | None
    no_loop_spills: bool
    no_scratch: bool
    max_scratch: int | None


class Check(Kernels, Rules, total=False):
    strict: bool
    only_new: bool


class Functions(Mode, total=False):
    config: Path | None
    function: str | None
    target: str | None
    objdump: Path | None
    include_dirs: Sequence[Path]
    defsym: Sequence[str]
    workgroup: Range | None
    dynamic_lds: int | None


class Peak(Functions, total=False):
    block: int | None
    lines: Range | None
    all_places: bool


class Tune(TypedDict, total=False):
    build: Path | None
    name: str | None
    workgroup: int | None
    dynamic_lds: int | None
    keep: Path | None
    jobs: int | None
    timeout: int | None
    config: Path | None
    output: Path | None
    run: Path | None
    repeat: int | None
    plugin: Path | None
