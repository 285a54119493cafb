"""Prints, as cases that the tests replay, the occupancy that a compiler gives seeded random kernels.

Usage: record_compiler.py CLANG RULES, where "triton" in place of a clang means the code generator in Triton's wheel.
"""

import json
import random
import re
import subprocess
import sys

HEADLINE = ["gfx900", "gfx908", "gfx90a", "gfx942"]
OTHERS = ["gfx600", "gfx700", "gfx803", "gfx906", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1102", "gfx1154"]
OTHERS += ["gfx1170", "gfx1201", "gfx1250", "gfx1310"]
WITH_AGPRS = {"gfx908", "gfx90a", "gfx942", "gfx950"}
# Flags for clang, and the same as keys of a request.
RDNA_MODES: dict[str, dict[str, object]] = {"-mwavefrontsize64": {"wave_size": 64}, "-mcumode": {"cu_mode": True}}


def kernel(index: int, sizes: list[int], target: str, most_lds: int, rng: random.Random) -> str:
    """LLVM IR whose clobbers and LDS array fix the kernel's counts."""
    clobbers = f"~{{v{rng.randrange(rng.choice([24, 64, 256]))}}},~{{s{rng.randrange(40, 100)}}}"
    if target in WITH_AGPRS and index % 3 == 0:
        clobbers += f",~{{a{rng.randrange(128)}}}"
    lds = rng.randint(1, rng.choice([1, 8192, most_lds]))
    return f"""@lds{index} = internal addrspace(3) global [{lds} x i8] poison
define amdgpu_kernel void @k{index}() "amdgpu-flat-work-group-size"="{sizes[0]},{sizes[1]}" {{
  store volatile i8 0, ptr addrspace(3) @lds{index}
  call void asm sideeffect "", "{clobbers}"()
  ret void
}}
"""


def by_clang(clang: str, module: str, target: str, flags: list[str]) -> str:
    line = [clang, "-xir", "--target=amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib", "-w", "-O1", *flags]
    line += ["-Xclang", "-disable-llvm-passes", "-S", "-o-", "-"]
    return subprocess.run(line, input=module, capture_output=True, text=True, check=True).stdout


def by_triton(module: str, target: str, flags: list[str]) -> str:
    from triton._C.libtriton import llvm
    from triton.backends.amd.compiler import compile_amdgpu, get_amd_codegen_target_triple

    llvm.init_targets()
    triple = get_amd_codegen_target_triple(target)
    features = ",".join(flag.replace("-m", "+", 1) for flag in flags)
    off = dict.fromkeys(
        ["enable_fp_fusion", "disable_optimization", "canonicalize_gep", "dump_ir", "enable_timing"], False
    )
    source = f'target triple = "{triple}"\n{module}'
    return str(compile_amdgpu(source, triple, target, features, flags=[], disabled_passes="", **off))


def record(clang: str, request: dict[str, object], flags: list[str], rng: random.Random) -> None:
    target = str(request["target"])
    has_more_lds = clang == "triton" and target == "gfx1310"
    count = 60 if target in HEADLINE or has_more_lds else 12
    ranges = [sorted(rng.choices([1, 64, 128, 192, 256, 512, 704, 1024], k=2)) for _ in range(count)]
    most_lds = (98304 if flags else 196608) if has_more_lds else 32768
    module = "".join(kernel(index, sizes, target, most_lds, rng) for index, sizes in enumerate(ranges))
    assembly = by_triton(module, target, flags) if clang == "triton" else by_clang(clang, module, target, flags)
    for sizes, summary in zip(ranges, re.findall(r"; Kernel info:\n((?:;.*\n)+)", assembly), strict=True):
        printed = {key: int(value) for key, value in re.findall(r"; (\w+): (\d+)", summary)}
        usage = {
            "vgprs": printed["NumVgprs"],
            "agprs": printed.get("NumAgprs", 0),
            "sgprs": printed["NumSGPRsForWavesPerEU"],
            "lds": printed["LDSByteSize"],
            "workgroup": sizes,
        }
        print(json.dumps({"request": request | usage, "printed": printed["Occupancy"]}, separators=(",", ":")))


def main(clang: str, rules: str) -> None:
    rng = random.Random(1)
    for target in HEADLINE + OTHERS:
        request: dict[str, object] = {"op": "occupancy", "target": target, "rules": rules}
        record(clang, request, [], rng)
        if target in {"gfx1030", "gfx1100", "gfx1201"}:
            for flag, keys in RDNA_MODES.items():
                record(clang, request | keys, [flag], rng)
    if clang == "triton":
        record(clang, {"op": "occupancy", "target": "gfx1310", "rules": rules, "cu_mode": True}, ["-mcumode"], rng)
        record(clang, {"op": "occupancy", "target": "gfx1250-strict", "rules": rules}, [], rng)


if __name__ == "__main__":
    main(*sys.argv[1:])
