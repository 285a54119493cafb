"""With the real Triton. Its own metadata and its assembly's comments are the second opinion."""

import json
import operator
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import regbudget

triton = pytest.importorskip("triton", reason="./dev conform installs Triton")
descriptors = pytest.importorskip("triton.tools.tensor_descriptor")
EXAMPLE = str(Path(__file__).parents[3] / "examples/screen_matmul.py")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRITON_CACHE_DIR", str(cache))
        yield SimpleNamespace(**runpy.run_path(EXAMPLE, run_name="__main__"), cache=cache)


def comment(assembly, name):
    return int(re.search(rf"; {name}: (\d+)", assembly)[1])


def test_screening_gives_a_reason_for_each_drop(example):
    assert example.kept == example.CONFIGS[:2]
    much_lds, one_warp = example.dropped
    # Two tiles of 128 x 128 halves take all 64 KiB, so one workgroup of 4 waves is resident.
    assert (much_lds.kernel.dynamic_lds, much_lds.kernel.resident.waves) == (65536, 4)
    assert "bytes of LDS" in much_lds.reason
    # One wave holds 128 * 128 / 64 accumulators, which is more than half the file.
    assert one_warp.kernel.total_vgprs > 256
    assert "wave" in one_warp.reason


def test_the_reader_agrees_with_a_real_cache(example):
    kernels = regbudget.inspect(example.cache)
    assert len(kernels) == len(example.CONFIGS)
    for kernel, function in zip(kernels, regbudget.peak(example.cache).functions, strict=True):
        record = json.loads(Path(kernel.file).with_suffix(".json").read_text())
        assembly = Path(kernel.file).with_suffix(".amdgcn").read_text()
        assert (kernel.dynamic_lds, kernel.workgroup) == (record["shared"], record["num_warps"] * 64)
        assert (kernel.total_vgprs, kernel.waves[1]) == (
            comment(assembly, "TotalNumVgprs"),
            comment(assembly, "Occupancy"),
        )
        assert not function.approximate
        assert 0 < function.demand.total_vgprs <= kernel.total_vgprs
        assert any("tl.dot" in line.text for group in function.peaks[0].groups for line in group.source_lines)


def test_a_compiled_kernel_is_described_with_its_launch(example, tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "size": "i32", "TILE": "constexpr", "DEPTH": "constexpr"}
    source = triton.compiler.ASTSource(example.matmul, signature, {"TILE": 32, "DEPTH": 16})
    compiled = triton.compile(source, triton.backends.compiler.GPUTarget("hip", "gfx1100", 32), {"num_warps": 2})
    kernel = regbudget.triton.describe(compiled)
    assert (kernel.target, kernel.workgroup, kernel.dynamic_lds) == ("gfx1100", 64, compiled.metadata.shared)
    assert kernel.total_vgprs == comment(compiled.asm["amdgcn"], "NumVgprs")


def test_tuned_configurations_get_the_promised_figures(example, tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    result = regbudget.triton.tune(example.matmul, example.CONFIGS[2], "MI300X", example.ARGUMENTS)
    [kernel] = result.kernels
    best = kernel.variants[kernel.best]
    # As given, its LDS allows one workgroup.
    assert kernel.variants[0].resident_waves == 4 < best.resident_waves
    assert len(result.to_pandas()) == result.builds <= 24
    assert {"num_stages", "num_warps"} <= {name for variant in kernel.variants for name in variant.options}

    config = result.configs[0]
    assert best.options.items() <= config.all_kwargs().items()
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "size": "i32", "TILE": "constexpr", "DEPTH": "constexpr"}
    # A launch notes that the tensors are aligned and smaller than 2 GiB, and that 16 divides the size.
    aligned = {(index,): [["tt.divisibility", 16], ["tt.pointer_range", 32]] for index in range(3)}
    aligned[3,] = [["tt.divisibility", 16]]
    tiles = {name: config.kwargs[name] for name in ("TILE", "DEPTH")}
    options = {name: value for name, value in config.all_kwargs().items() if name not in tiles}
    source = triton.compiler.ASTSource(example.matmul, signature, tiles, aligned)
    compiled = triton.compile(source, triton.backends.compiler.GPUTarget("hip", "gfx942", 64), options)
    assert best.total_vgprs == comment(compiled.asm["amdgcn"], "TotalNumVgprs")
    assert best.scratch == comment(compiled.asm["amdgcn"], "ScratchSize")


def test_it_prunes_for_the_autotuner(example):
    arguments = {name: triton.runtime.jit.MockTensor(triton.language.float16) for name in "abc"}

    def pruned(min_waves):
        prune = regbudget.triton.pruner(example.matmul, "gfx942", min_waves=min_waves)
        tuner = triton.autotune(example.CONFIGS, ["size"], prune_configs_by={"early_config_prune": prune})(
            example.matmul
        )
        tuner.nargs = arguments
        return tuner.prune_configs({"size": 4096, "grid": (1,), "warmup": False})

    assert pruned(2) == example.CONFIGS[:2]
    with pytest.warns(UserWarning, match="none passes"):
        assert pruned(9) == example.CONFIGS


def test_a_configuration_that_does_not_compile_is_dropped(example):
    odd = [triton.Config({"TILE": tile, "DEPTH": 32}, num_warps=warps) for tile, warps in [(48, 4), (64, 3), (64, 32)]]
    kept, dropped = regbudget.triton.screen(example.matmul, odd, "gfx942", example.ARGUMENTS)
    assert (kept, [verdict.kernel for verdict in dropped[:2]]) == ([], [None] * 2)
    assert "power of 2" in dropped[0].reason
    assert "cannot launch with 2048 threads" in dropped[2].reason


def test_a_configuration_that_spills_hears_the_option_that_ends_it(example):
    def screen(waves):
        config = triton.Config({"TILE": 128, "DEPTH": 32, "waves_per_eu": waves}, num_warps=4)
        return regbudget.triton.screen(example.matmul, [config], "gfx942", example.ARGUMENTS)

    [dropped] = screen(8).dropped
    assert "use at most" not in dropped.reason
    assert screen(int(re.search(r"With waves_per_eu=(\d)", dropped.reason)[1])).kept


def test_by_default_only_spills_in_loops_drop_a_configuration(example):
    def kept(waves, **rules):
        config = triton.Config({"TILE": 128, "DEPTH": 32, "waves_per_eu": waves}, num_warps=4)
        return bool(regbudget.triton.screen(example.matmul, [config], "gfx942", example.ARGUMENTS, **rules).kept)

    assert not kept(8)
    assert kept(8, no_loop_spills=False)
    assert not kept(8, no_loop_spills=False, max_scratch=64)


def test_a_bad_argument_raises(example):
    for rules in [{"min_waves": "two"}, {"max_spills": -1}, {"no_spils": True}]:
        with pytest.raises(ValueError):
            regbudget.triton.screen(example.matmul, [], "gfx942", example.ARGUMENTS, **rules)
    with pytest.raises(TypeError, match="size"):
        regbudget.triton.screen(
            example.matmul, example.CONFIGS, "gfx942", dict.fromkeys("abc", triton.language.float16)
        )


def test_a_code_object_without_its_record_has_an_unknown_lds(example):
    entry = Path(regbudget.inspect(example.cache)[0].file)
    for content in [entry.read_bytes(), entry.with_suffix(".amdgcn").read_bytes()]:
        [kernel] = regbudget.inspect(content)
        assert (kernel.lds, kernel.resident) == (None, None)
        with pytest.raises(ValueError, match="dynamic-lds"):
            regbudget.check(content, min_waves=1)
        assert regbudget.check(content, min_waves=1, dynamic_lds=1024)


def test_the_rows_of_a_cache_show_their_tiles(example, command):
    assert (
        "tiles=64x32x64 arguments=*f16:16,*f16:16,*f16:16,i32:16"
        in regbudget.inspect(example.cache, sort="vgprs")[-1].specialization
    )
    assert "tiles=128x32x128 num_warps=1 " in command("inspect", example.cache).stdout


KERNELS = """
import triton
import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl

@gluon.jit
def clear(p, BLOCK: gl.constexpr):
    gl.store(p + gl.arange(0, BLOCK, layout=gl.BlockedLayout([1], [64], [4], [0])), 0)

@triton.jit(debug=True)
def checked(p, BLOCK: tl.constexpr):
    tl.device_assert(tl.load(p + tl.arange(0, BLOCK)) > 0, "positive")

@triton.jit
def square(tiles, BLOCK: tl.constexpr):
    total = tl.zeros(tiles.block_shape, tl.float32)
    for step in range(tl.program_id(0)):
        tile = tiles.load([0, step * BLOCK])
        total = tl.dot(tile, tile, total)
    tiles.store([0, 0], total.to(tl.float16))
"""


def test_gluon_and_the_debug_option_are_compiled_as_a_launch_would(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernels.py").write_text(KERNELS)
    kernels = runpy.run_path(str(tmp_path / "kernels.py"))
    configs = [triton.Config({"BLOCK": 256}, num_warps=4)]
    for name in ["clear", "checked"]:
        verdicts = regbudget.triton.screen(
            kernels[name], configs, "gfx942", {"p": triton.language.int32}, no_loop_spills=False
        )
        assert verdicts.kept == configs
    [record] = (tmp_path / "cache").glob("*/checked.json")
    assert json.loads(record.read_text())["debug"]


def test_peak_gives_no_step_without_the_record_of_the_lds(example, tmp_path):
    alone = tmp_path / "matmul.amdgcn"
    alone.write_text(Path(example.dropped[0].kernel.file).with_suffix(".amdgcn").read_text())

    def codes(**launch):
        return {advice.code for advice in regbudget.peak(alone, **launch).functions[0].advice}

    assert "lds_unknown" in codes()
    assert not {"next_wave", "next_workgroup", "force_waves", "no_next_wave"} & codes()
    assert "lds_unknown" not in codes(dynamic_lds=65536)


def test_the_pre_hook_of_a_configuration_runs_before_it_is_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernels.py").write_text(KERNELS)
    square = runpy.run_path(str(tmp_path / "kernels.py"))["square"]
    tensor = triton.runtime.jit.MockTensor(triton.language.float16, [4096, 4096])
    tiles = descriptors.TensorDescriptor(tensor, [4096, 4096], [4096, 1], [16, 16])

    def set_block(arguments):
        arguments["tiles"].block_shape = [arguments["BLOCK"]] * 2

    config = triton.Config({"BLOCK": 128}, num_warps=1, pre_hook=set_block)
    [kernel] = regbudget.triton.screen(square, [config], "gfx942", {"tiles": tiles}, min_waves=9).dropped
    # One wave holds 128 * 128 / 64 accumulators.
    assert kernel.kernel.total_vgprs >= 256


def test_the_caller_says_whether_a_tensor_is_large(example, tmp_path, monkeypatch):
    def uses_buffers(folder, tensor):
        monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / folder))
        arguments = {**dict.fromkeys("abc", tensor), "size": 4096}
        regbudget.triton.screen(example.matmul, example.CONFIGS[:1], "gfx942", arguments)
        [assembly] = (tmp_path / folder).glob("*/*.amdgcn")
        return "buffer_load" in assembly.read_text()

    assert uses_buffers("small", triton.language.float16)
    assert not uses_buffers("large", regbudget.triton.large_tensor(triton.language.float16))


def test_tune_compares_the_work_of_a_workgroup_and_keeps_the_original(example):
    config = example.CONFIGS[2]
    result = regbudget.triton.tune(example.matmul, config, "MI300X", example.ARGUMENTS)
    assert config.all_kwargs() in [kept.all_kwargs() for kept in result.configs]

    def costs(variant):
        warps = variant.options.get("num_warps", config.num_warps)
        return -variant.resident_waves, warps * variant.loop_spills, variant.scratch, warps * variant.instructions

    built = [variant for variant in result.kernels[0].variants if variant.error is None]
    worth = [costs(variant) for variant in built if variant.worth_having]
    assert len(worth) < len(built)
    for variant in built:
        assert any(all(map(operator.le, better, costs(variant))) for better in worth)


def test_entries_of_a_cache_differ_by_their_mode_and_their_attributes(example, tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "size": "i32", "TILE": "constexpr", "DEPTH": "constexpr"}
    source = triton.compiler.ASTSource(example.matmul, signature, {"TILE": 32, "DEPTH": 16})
    for options in [{}, {"wgp_cu_mode": "cu"}, {"llvm_fn_attrs": "amdgpu-sched-strategy=max-ilp"}]:
        triton.compile(source, triton.backends.compiler.GPUTarget("hip", "gfx1100", 32), options)
    plain, *others = sorted((kernel.configuration for kernel in regbudget.inspect(tmp_path)), key=len)
    assert others == [f"{plain} wgp_cu_mode=cu", f"{plain} llvm_fn_attrs=amdgpu-sched-strategy=max-ilp"]
