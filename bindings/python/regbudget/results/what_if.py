"""The answers of the JSON protocol."""

import json
from typing import Any

from .. import _core
from .._record import Record, to_json


class Advice(Record):
    _shown = ("code", "message")
    code: str
    message: str
    resources: list[str] | None
    waves: int | None
    wanted: int | None
    threads: int | None
    total_vgprs: int | None
    sgprs: int | None
    lds: int | None
    spare: int | None
    grid: int | None
    workgroups: int | None
    live: int | None
    spills: int | None
    accum_offset: int | None
    bytes: int | None
    fewer_vgprs: int | None
    fewer_sgprs: int | None
    fewer_lds: int | None
    attribute: str | None
    reason: str | None
    capped_by: str | None

    def __str__(self) -> str:
        return self.message


class Card(Record):
    name: str | None
    compute_units: int | None


class Target(Record):
    _shown = ("name", "wave_size", "max_waves", "vgpr_file", "agpr_file", "card")
    name: str
    wave_size: int
    max_waves: int
    simds: int
    wgp_mode: bool
    lds_bytes: int
    vgpr_file: int
    vgpr_granule: int
    agpr_file: str
    addressable_vgprs: int
    addressable_sgprs: int
    card: Card | None


class Limits(Record):
    total_vgprs: int
    sgprs: int


class Headroom(Limits):
    lds: int


class NextStep(Record):
    waves: int
    total_vgprs: int | None
    sgprs: int | None
    lds: int | None


class Residency(Record):
    workgroups: int
    waves: int
    limited_by: list[str]
    next: NextStep | None


class Device(Record):
    compute_units: int | None
    workgroups: int
    rounds: int | None
    last_round: int | None


class Occupancy(Record):
    """`waves` is the least and the most over the workgroup sizes. The rest is worked out when it is first read."""

    __slots__ = ("_answer", "_call", "waves")
    _shown = ("waves", "max_waves", "limited_by", "can_launch", "advice")
    # The names of the keywords or None, then the target unless it is one of them, then their values.
    _call: tuple[Any, ...]
    _answer: dict[str, Any]
    waves: list[int]
    max_waves: int
    percent: float
    can_launch: bool
    limited_by: list[str]
    total_vgprs: int
    accum_offset: int | None
    by_vgprs: int
    by_sgprs: int
    by_workgroup: list[int]
    headroom: Headroom
    next: NextStep | None
    meets_waves_per_eu: bool | None
    resident: Residency | None
    device: Device | None
    advice: list[Advice]

    def __init__(self, request: dict[str, Any]) -> None:
        self._call = (tuple(request), *json.loads(to_json(request)).values())
        self.waves = list(self._json["waves"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Occupancy, (self._request(),)

    def _request(self) -> dict[str, Any]:
        keywords, *values = self._call
        return dict(zip(("target", *(keywords or ()))[-len(values) :], values, strict=True))

    @property
    def _json(self) -> dict[str, Any]:  # type: ignore[override]
        if not hasattr(self, "_answer"):
            self._answer = json.loads(_core.query(to_json({**self._request(), "op": "occupancy"})))
        return self._answer

    def _repr_svg_(self) -> str:
        return _core.occupancy_chart(to_json({**self._request(), "op": "occupancy"}))


class Note(Record):
    attribute: str
    ignored: bool
    reason: str


class LaunchBound(Record):
    workgroup: list[int]
    total_vgprs: int


class Budget(Record):
    _shown = ("total_vgprs", "vgprs", "agprs", "sgprs", "waves_per_eu", "capped_by")
    total_vgprs: int
    vgprs: int
    agprs: int
    sgprs: int
    waves_per_eu: list[int]
    workgroup: list[int]
    capped_by: str
    ignored: list[str]
    notes: list[Note]
    next_launch_bound: LaunchBound | None
    advice: list[Advice] | None


class Comparison(Record):
    less: bool
    order: int


class Margin(Record):
    vgprs: int
    agprs: int
    total_vgprs: int


class Excess(Margin):
    sgprs: int
    spill_vgprs: int


class Forecast(Record):
    outcome: str | None
    tight: bool
    margin: Margin
    excess: Excess


class Fit(Forecast):
    _shown = ("outcome", "tight", "margin")
    fits: bool
    vectors_fit: bool
    saving_helps: dict[str, bool]


class Nops(Record):
    immediates: list[int]


class Rejection(Record):
    source: int
    reason: str


class Frequencies(Record):
    frequencies: list[float]
    profiled: bool
    accepted: int
    rejected: int
    changed: int
    rejections: list[Rejection]


class BlockLocations(Record):
    entry: str
    exit: str


class Placement(Record):
    cost: float
    blocks: list[BlockLocations]
