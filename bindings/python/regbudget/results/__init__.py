"""The classes of the results. The pages of docs/ on each command's JSON explain their attributes."""

from .functions import FunctionPeaks, FunctionSpills, Peak, Peaks, Spill, Spills, ValueGroup
from .kernels import Change, Check, Diff, Kernel, Kernels, Violation
from .what_if import Advice, Budget, Comparison, Fit, Frequencies, Limits, Nops, Occupancy, Placement, Target

__all__ = [
    "Advice",
    "Budget",
    "Change",
    "Check",
    "Comparison",
    "Diff",
    "Fit",
    "Frequencies",
    "FunctionPeaks",
    "FunctionSpills",
    "Kernel",
    "Kernels",
    "Limits",
    "Nops",
    "Occupancy",
    "Peak",
    "Peaks",
    "Placement",
    "Spill",
    "Spills",
    "Target",
    "ValueGroup",
    "Violation",
]
