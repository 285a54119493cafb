"""The answer of `tune`."""

import json
from typing import TYPE_CHECKING, Any

from .._record import Record
from .kernels import Report

if TYPE_CHECKING:
    import pandas


class Attempt(Record):
    resident_waves: int | None
    total_vgprs: int | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    loop_spills: int | None
    scratch: int | None
    instructions: int | None


class Variant(Attempt):
    """One build of a kernel. Its figures are None if it has an `error`."""

    _shown = ("attributes", "flags", "options", "resident_waves", "loop_spills", "scratch", "error")
    attributes: dict[str, str]
    flags: list[str]
    options: dict[str, int] | None
    waves: int | None
    worth_having: bool
    measured: float | None
    spread: float | None
    run_error: str | None
    kept: str | None
    error: str | None


class SideEffect(Record):
    name: str
    before: Attempt
    after: Attempt


class KernelTuning(Record):
    _shown = ("name", "target", "best", "variants")
    name: str
    target: str
    best: int
    variants: list[Variant]
    needs_smaller_bound: bool
    side_effects: list[SideEffect]
    instances: list[SideEffect]
    together_with: dict[str, dict[str, str]]


class FileRecipe(Record):
    """One build of the whole file for one GPU. Its attributes are by the kernel's symbol."""

    target: str
    flags: list[str]
    attributes: dict[str, dict[str, str]]
    kernels: list[SideEffect]


class Tuning(Report):
    _shown = ("builds", "kernels")
    builds: int
    compiler_ms: int
    own_ms: int
    kernels: list[KernelTuning]
    recipes: list[FileRecipe]

    def __init__(self, document: str, text: str, chart: str) -> None:
        super().__init__(json.loads(document), text)
        self._chart = chart

    def to_pandas(self) -> "pandas.DataFrame":
        """One row for each variant of each kernel."""
        import pandas

        return pandas.json_normalize(
            [
                {"name": kernel.name, "target": kernel.target, "best": index == kernel.best, **variant.to_dict()}
                for kernel in self.kernels
                for index, variant in enumerate(kernel.variants)
            ]
        )

    def _repr_svg_(self) -> str:
        return self._chart


class TritonTuning(Tuning):
    """`configs` has a `triton.Config` for each variant that is worth having, the best first, and for the original."""

    def __init__(self, document: str, text: str, chart: str, configs: list[Any]) -> None:
        super().__init__(document, text, chart)
        [kernel] = self.kernels
        worth = [index for index, variant in enumerate(kernel.variants) if variant.worth_having or index == 0]
        self.configs = [configs[index] for index in sorted(worth, key=lambda index: index != kernel.best)]
