"""Screens the autotune configurations of a Triton matrix product for an MI300X. It needs Triton, and no GPU."""

import triton
import triton.language as tl

import regbudget


@triton.jit  # type: ignore[untyped-decorator]
def matmul(a: tl.tensor, b: tl.tensor, c: tl.tensor, size: tl.tensor, TILE: tl.constexpr, DEPTH: tl.constexpr) -> None:
    """c = a @ b, for square matrices whose size is a multiple of TILE."""
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, size, DEPTH):
        inner = start + tl.arange(0, DEPTH)
        left = tl.load(a + rows[:, None] * size + inner[None, :])
        right = tl.load(b + inner[:, None] * size + columns[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * size + columns[None, :], total.to(tl.float16))


CONFIGS = [
    triton.Config({"TILE": tile, "DEPTH": depth}, num_warps=warps, num_stages=2)
    for tile, depth, warps in [(64, 32, 4), (128, 32, 4), (128, 128, 4), (128, 32, 1)]
]
ARGUMENTS = {"a": tl.float16, "b": tl.float16, "c": tl.float16, "size": 4096}

if __name__ == "__main__":
    kept, dropped = regbudget.triton.screen(matmul, CONFIGS, "MI300X", ARGUMENTS, min_waves=2)
    for config in kept:
        print(f"keep {config.kwargs} with {config.num_warps} warps")
    for config, _, reason in dropped:
        print(f"drop {config.kwargs} with {config.num_warps} warps: {reason}")
