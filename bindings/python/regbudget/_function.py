"""A function with virtual registers, collected as the `values` and `blocks` of the JSON protocol."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import results
from ._queries import _ask

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords


class Function:
    """Add blocks in layout order, each followed by its instructions. Each question checks the whole function.

    Values, blocks and instructions are numbered from 0. An operand is a value, or a dict with `value` and flags.
    """

    def __init__(self, values: Iterable[Mapping[str, Any]] = (), blocks: Iterable[Mapping[str, Any]] = ()) -> None:
        self.values = [dict(value) for value in values]
        self.blocks = [copy.deepcopy(dict(block)) for block in blocks]
        self._instructions = sum(len(block.get("instructions", ())) for block in self.blocks)

    def add_value(
        self,
        kind: _keywords.Kind,
        bits: int = 32,
        *,
        argument: bool = False,
        fixed: int | None = None,
        alignment: int = 1,
        highest: int | None = None,
    ) -> int:
        self.values.append(
            {
                "kind": kind,
                "bits": bits,
                "argument": argument,
                "fixed": fixed,
                "alignment": alignment,
                "highest": highest,
            }
        )
        return len(self.values) - 1

    def add_block(self, *, frequency: float | None = None) -> int:
        """Starts a block, which gets the instructions that follow."""
        self.blocks.append({"frequency": frequency})
        return len(self.blocks) - 1

    def add_edge(self, source: int, destination: int, *, taken_by: _keywords.TakenBy = "both") -> None:
        if not 0 <= source < len(self.blocks):
            raise ValueError(f"block {source}: no such block")
        edge = destination if taken_by == "both" else {"block": destination, "taken_by": taken_by}
        self.blocks[source].setdefault("successors", []).append(edge)

    def add_instruction(
        self,
        defs: Iterable[_keywords.Operand] = (),
        uses: Iterable[_keywords.Operand] = (),
        **traits: Unpack[_keywords.Traits],
    ) -> int:
        return self._add({"defs": list(defs), "uses": list(uses), **traits})

    def add_copy(self, result: _keywords.Operand, source: _keywords.Operand, **traits: Unpack[_keywords.Traits]) -> int:
        """An instruction that goes away if its two operands get the same registers."""
        return self._add({"defs": [result], "uses": [source], "copy": True, **traits})

    def add_phi(self, result: int, incoming: Mapping[int, int]) -> int:
        """`incoming` has the value for each predecessor. Phis come first in their block."""
        uses = [{"value": value, "from": block} for block, value in incoming.items()]
        return self._add({"defs": [result], "uses": uses, "phi": True})

    def liveness(self) -> results.Liveness:
        """What is live at the ends of each block, and the pressure at each instruction."""
        return results.Liveness(self._ask("liveness", {}))

    def pressure(self, target: str | int, **request: Unpack[_keywords.Allowance]) -> results.FunctionPressure:
        """The peaks against a budget, and the values that make the one that limits the waves."""
        return results.FunctionPressure(self._ask("pressure", request, target=target))

    def assign(self, target: str | int, **request: Unpack[_keywords.Search]) -> results.Assignment:
        """A first register for each value. If the result has `fits` false, no code may be made from it."""
        return results.Assignment(self._ask("assign", request, target=target))

    def check_assignment(self, target: str | int, **request: Unpack[_keywords.Assigned]) -> results.Fault | None:
        """The first fault of any allocator's `registers`, or None if the code would be right."""
        fault = self._ask("check_assignment", request, target=target)["fault"]
        return None if fault is None else results.Fault(fault)

    def plan(self, target: str | int, **request: Unpack[_keywords.Goal]) -> results.Rewrite:
        """Which values to recompute so that the pressure fits. `Function(plan.values, plan.blocks)` has that done."""
        return results.Rewrite(self._ask("plan", request, target=target))

    def schedule(self, target: str | int, **request: Unpack[_keywords.Effort]) -> results.Schedule:
        """An order of the instructions whose pressure fits the budget, or comes as near as the search gets."""
        return results.Schedule(self._ask("schedule", request, target=target))

    def optimize(self, target: str | int, **request: Unpack[_keywords.Optimize]) -> results.Optimized:
        """Reorders, recomputes and assigns, if that ends spills or gains a wave. The result has the new function."""
        return results.Optimized(self._ask("optimize", request, target=target))

    def allocate(self, target: str | int, **request: Unpack[_keywords.Allocate]) -> results.MachineCode:
        """Code that only has to be printed: each operand has its registers, and every move is there."""
        return results.MachineCode(self._ask("allocate", request, target=target))

    def check_allocation(
        self, target: str | int, code: _keywords.Object, **request: Unpack[_keywords.Allocate]
    ) -> results.CodeFault | None:
        """A fault of any allocator's `code`, which has `blocks` and `arguments`, or None if it is right."""
        fault = self._ask("check_allocation", request, target=target, code=code)["fault"]
        return None if fault is None else results.CodeFault(fault)

    def _add(self, instruction: dict[str, Any]) -> int:
        if not self.blocks:
            raise ValueError("an instruction needs a block: call add_block first")
        self.blocks[-1].setdefault("instructions", []).append(instruction)
        self._instructions += 1
        return self._instructions - 1

    def _ask(self, op: str, request: Mapping[str, object], **more: object) -> Any:
        return _ask(op, request, values=self.values, blocks=self.blocks, **more)
