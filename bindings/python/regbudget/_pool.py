"""Registers for a generator that emits code as it goes."""

from __future__ import annotations

import copy
import json
from typing import TYPE_CHECKING

from . import _core, results
from ._record import to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords


class RegisterPool:
    """Hands out the lowest free registers that `waves` or `attributes` allow, or else any that a wave can address."""

    def __init__(self, target: str | int, **request: Unpack[_keywords.Allowance]) -> None:
        self._pool = _core.Pool(to_json({**request, "target": target}))

    def __copy__(self) -> RegisterPool:
        return copy.deepcopy(self)

    def take(self, kind: _keywords.Bank, count: int = 1) -> int | None:
        """The first of `count` consecutive registers with the target's alignment, or None if there is no room."""
        return self._pool.take(kind, count)

    def take_at(self, kind: _keywords.Bank, first: int, count: int = 1) -> bool:
        """Takes those very registers, if they are free and allowed."""
        return self._pool.take_at(kind, first, count)

    def release(self, kind: _keywords.Bank, first: int, count: int = 1) -> None:
        """Gives registers back, which may be a part of a tuple."""
        self._pool.release(kind, first, count)

    def is_taken(self, kind: _keywords.Bank, first: int, count: int = 1) -> bool:
        return self._pool.is_taken(kind, first, count)

    def high_water(self, kind: _keywords.Bank) -> int:
        """One more than the highest register that was ever taken."""
        return self._pool.high_water(kind)

    def usage(self, *, vcc: bool = True, flat_scratch: bool = True) -> results.Usage:
        """The kernel so far, with the special SGPRs that it uses."""
        return results.Usage(json.loads(self._pool.usage(vcc, flat_scratch)))
