"""One function for each operation of the JSON protocol, with the request's keys as keywords."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core, results
from ._record import to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords


def _ask(op: str, request: Mapping[str, object], **more: object) -> Any:
    return json.loads(_core.query(to_json({**request, **more, "op": op})))


def target(target: str | int, **request: Unpack[_keywords.Mode]) -> results.Target:
    """The figures of a processor, a target ID, a card or a gfx_target_version."""
    return results.Target(_ask("target", request, target=target))


def limits(target: str | int, **request: Unpack[_keywords.Limits]) -> results.Limits:
    """The most registers that allow `waves` per SIMD."""
    return results.Limits(_ask("limits", request, target=target))


def _occupancy(target: str | int, **request: Unpack[_keywords.Launch]) -> results.Occupancy:
    return results.Occupancy({"target": target, **request})


_occupancy.__qualname__ = "occupancy"
occupancy = _core.make_occupancy(
    results.Occupancy,
    _occupancy,
    """occupancy(target, **request)
--

The waves that a kernel gets, what limits them and what to change. The keywords are vgprs, agprs, total_vgprs, sgprs,
lds, dynamic_lds, workgroup, waves_per_eu, grid, compute_units, rules, wave_size, cu_mode, dynamic_vgpr_block and
trap_handler.""",
)


def budget(target: str | int, **request: Unpack[_keywords.Budget]) -> results.Budget:
    """The registers that a kernel may use, given its `attributes` by LLVM's names."""
    return results.Budget(_ask("budget", request, target=target))


def compare(target: str | int, **request: Unpack[_keywords.Compare]) -> results.Comparison:
    """Which of the pressures `a` and `b` is the better."""
    return results.Comparison(_ask("compare", request, target=target))


def fit(target: str | int, **request: Unpack[_keywords.Fit]) -> results.Fit:
    """What the allocator will do with `pressure`, under `attributes` or to keep `waves`."""
    return results.Fit(_ask("fit", request, target=target))


def nops(target: str | int, **request: Unpack[_keywords.Nops]) -> results.Nops:
    """The s_nop instructions for the wait states of a `hazard` and of `padding`."""
    return results.Nops(_ask("nops", request, target=target))


def frequencies(**request: Unpack[_keywords.Profile]) -> results.Frequencies:
    """How often `blocks` run, by the wave counts that were measured in `source`."""
    return results.Frequencies(_ask("frequencies", request))


def place_spills(**request: Unpack[_keywords.Graph]) -> results.Placement:
    """Where a value is best kept at the two ends of each of `blocks`."""
    return results.Placement(_ask("place_spills", request))


def assign(target: str | int, **request: Unpack[_keywords.Assign]) -> results.Assignment:
    """A first register for each of `values`, in the function of `blocks`. `Function` helps to build those."""
    return results.Assignment(_ask("assign", request, target=target))


def alignment(target: str | int, **request: Unpack[_keywords.Tuple]) -> results.Alignment:
    """The number that the first of `count` consecutive registers of a `kind` must be a multiple of."""
    return results.Alignment(_ask("alignment", request, target=target))


def encode_descriptor(target: str | int, **request: Unpack[_keywords.Usage]) -> results.DescriptorFields:
    """The register fields of a kernel descriptor for `usage`."""
    return results.DescriptorFields(_ask("encode_descriptor", request, target=target))


def decode_descriptor(target: str | int, **request: Unpack[_keywords.Fields]) -> results.Allocation:
    """The counts that the register fields of a kernel descriptor stand for."""
    return results.Allocation(_ask("decode_descriptor", request, target=target))


def directives(target: str | int, **request: Unpack[_keywords.Directives]) -> results.Directives:
    """The .amdhsa_* lines that declare the registers of `usage`. `str` gives them as text."""
    return results.Directives(_ask("directives", request, target=target))
