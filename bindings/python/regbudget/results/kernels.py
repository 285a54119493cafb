"""The answers on finished kernels."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._record import Record
from .what_if import Advice, Card, Device, NextStep, Occupancy, Residency

if TYPE_CHECKING:
    import pandas


class Kernel(Record, Mapping[str, Any]):
    """What a file does not say is None. A kernel is a mapping too, so `pandas.DataFrame(kernels)` works."""

    _shown = ("name", "target", "total_vgprs", "sgprs", "lds", "dynamic_lds", "vgpr_spills", "waves", "resident")
    name: str
    target: str | None
    file: str
    member: str | None
    configuration: str | None
    specialization: str | None
    total_vgprs: int | None
    agprs: int | None
    sgprs: int | None
    lds: int | None
    dynamic_lds: int | None
    scratch: int | None
    dynamic_stack: bool | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    wave_size: int | None
    cu_mode: bool | None
    workgroup: int | None
    workgroup_assumed: bool
    rules: str | None
    rules_assumed: bool
    waves: list[int] | None
    unpadded_waves: int | None
    limited_by: list[str]
    next: NextStep | None
    resident: Residency | None
    advice: list[Advice]
    dispatches: int | None
    time_ns: int | None
    grid: int | None
    card: Card | None
    device: Device | None
    stated: dict[str, Any]

    def __iter__(self) -> Iterator[str]:
        return iter(self._json)

    def __len__(self) -> int:
        return len(self._json)

    def _repr_svg_(self) -> str | None:
        # Padding in the descriptor is not in the counts, so their chart would show other waves.
        if not self.limited_by or self.unpadded_waves is not None:
            return None
        keys = ("target", "rules", "wave_size", "cu_mode", "total_vgprs", "sgprs", "lds", "dynamic_lds", "workgroup")
        return Occupancy({key: self[key] for key in keys})._repr_svg_()


class Skipped(Record):
    file: str
    reason: str


class Reading(Record):
    errors: list[str]
    notes: list[str]
    skipped: list[Skipped]


class Kernels(list[Kernel]):
    """A list of kernels, with what could not be read and what held no finished code."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(map(Kernel, document["kernels"]))
        self._rest = Reading({**document, "kernels": []})
        self.errors = self._rest.errors
        self.notes = self._rest.notes
        self.skipped = self._rest.skipped

    def to_dict(self) -> dict[str, Any]:
        """The output of `inspect --json`, which also serves as a baseline."""
        return {**self._rest.to_dict(), "kernels": [kernel.to_dict() for kernel in self]}

    def to_pandas(self) -> "pandas.DataFrame":
        """One row for each kernel, with the most waves as a number and with columns such as `next.waves`."""
        import pandas

        rows = [{key: value for key, value in kernel.items() if key != "stated"} for kernel in self]
        return pandas.json_normalize([{**row, "waves": row["waves"] and row["waves"][1]} for row in rows])


class Report(Record):
    """`str` gives the command's report."""

    format: int
    errors: list[str]
    notes: list[str]

    def __init__(self, data: dict[str, Any], text: str) -> None:
        super().__init__(data)
        self._text = text

    def __str__(self) -> str:
        return self._text


class KernelName(Record):
    name: str
    target: str | None
    file: str


class Violation(KernelName):
    _shown = ("name", "target", "message")
    rule: str
    figure: str
    limit: int
    value: int
    message: str


class Check(Report):
    """It is true if the check passed."""

    _shown = ("checked", "violations")
    checked: int
    compared: int
    violations: list[Violation]
    added: list[KernelName]
    removed: list[KernelName]
    skipped: list[Skipped]

    def __init__(self, data: dict[str, Any], text: str, sarif: Callable[[], str]) -> None:
        super().__init__(data, text)
        self._sarif = sarif

    def __bool__(self) -> bool:
        return not self._json["violations"]

    def to_sarif(self) -> str:
        """What `--sarif` writes. It reads the files again, for the source lines."""
        return self._sarif()


class Change(Record):
    before: Kernel
    after: Kernel
    renamed: bool
    regressed: bool
    judged: bool
    source: dict[str, Any] | None


class Diff(Report):
    _shown = ("changed", "added", "removed", "unchanged")
    changed: list[Change]
    added: list[Kernel]
    removed: list[Kernel]
    unchanged: int
    skipped: list[Skipped]
