"""Prints the row of docs/reference/performance.md for one call from Python."""

import timeit

import regbudget


def empty(target: str, *, vgprs: int, workgroup: int) -> None:
    pass


def nanoseconds(statement: str) -> float:
    names = {"occupancy": regbudget.occupancy, "empty": empty}
    return timeit.timeit(statement, globals=names, number=200_000) / 200_000 * 1e9


ARGUMENTS = '("MI300X", vgprs=130, workgroup=256)'
runs = [(nanoseconds(f"occupancy{ARGUMENTS}.waves"), nanoseconds(f"empty{ARGUMENTS}")) for _ in range(9)]
ours, peer = (min(side) for side in zip(*runs, strict=True))
print(f"| `occupancy(...).waves` in Python | {ours:.1f} ns | An empty call | {peer:.1f} ns | {peer / ours:.2f} |")
