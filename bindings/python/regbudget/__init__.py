"""Register budgets and occupancy of AMD GPU kernels.

>>> regbudget.occupancy("MI300X", vgprs=130, workgroup=256).waves
[3, 3]

Each function answers as the command of its name does. Its result has the keys of the command's JSON as attributes,
and `to_dict()` gives that JSON. The classes of the results are in `regbudget.results`.
"""

from . import _core, results
from . import triton as triton
from ._files import check, diff, inspect, peak, spills, tune
from ._function import Function
from ._pool import RegisterPool
from ._queries import (
    alignment,
    assign,
    budget,
    compare,
    decode_descriptor,
    directives,
    encode_descriptor,
    fit,
    frequencies,
    limits,
    nops,
    occupancy,
    place_spills,
    target,
)

__version__ = _core.version

# `triton` is left out, so that `from regbudget import *` does not hide Triton itself.
__all__ = [
    "Function",
    "RegisterPool",
    "alignment",
    "assign",
    "budget",
    "check",
    "compare",
    "decode_descriptor",
    "diff",
    "directives",
    "encode_descriptor",
    "fit",
    "frequencies",
    "inspect",
    "limits",
    "nops",
    "occupancy",
    "peak",
    "place_spills",
    "results",
    "spills",
    "target",
    "tune",
]
