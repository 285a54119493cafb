"""The hook, with the real Triton. Every figure is read from the comments of the assembly that Triton returns."""

import logging
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import regbudget

triton = pytest.importorskip("triton", reason="./dev conform installs Triton")
tl = triton.language


@triton.jit
def attention(queries, keys, values, output, length, ROWS: tl.constexpr, STEP: tl.constexpr, HEAD: tl.constexpr):
    own = (tl.program_id(0) * ROWS + tl.arange(0, ROWS))[:, None] * HEAD + tl.arange(0, HEAD)[None, :]
    query = tl.load(queries + own)
    highest = tl.full([ROWS], float("-inf"), tl.float32)
    weight = tl.zeros([ROWS], tl.float32)
    mixed = tl.zeros([ROWS, HEAD], tl.float32)
    for first in range(0, length, STEP):
        tile = (first + tl.arange(0, STEP))[:, None] * HEAD + tl.arange(0, HEAD)[None, :]
        logits = tl.dot(query, tl.trans(tl.load(keys + tile)))
        before = highest
        highest = tl.maximum(highest, tl.max(logits, 1))
        fading = tl.exp2(before - highest)
        parts = tl.exp2(logits - highest[:, None])
        weight = weight * fading + tl.sum(parts, 1)
        mixed = tl.dot(parts.to(tl.float16), tl.load(values + tile), mixed * fading[:, None])
    tl.store(output + own, (mixed / weight[:, None]).to(tl.float16))


SPILLING = {"ROWS": 128, "STEP": 128, "HEAD": 128}
SMALL = {"ROWS": 64, "STEP": 16, "HEAD": 16}
TENSORS = ["queries", "keys", "values", "output"]


def build(tiles=SPILLING, gpu="gfx942"):
    signature = {**dict.fromkeys(TENSORS, "*fp16"), "length": "i32", **dict.fromkeys(tiles, "constexpr")}
    hints = {(index,): [["tt.divisibility", 16], ["tt.pointer_range", 32]] for index in range(4)}
    hints[4,] = [["tt.divisibility", 16]]
    target = triton.backends.compiler.GPUTarget("hip", gpu, regbudget.target(gpu).wave_size)
    source = triton.compiler.ASTSource(attention, signature, tiles, hints)
    return triton.compile(source, target, {"num_warps": 4, "num_stages": 1, "waves_per_eu": 2})


def figure(kernel, name):
    return int(re.search(rf"; {name}: (\d+)", kernel.asm["amdgcn"])[1])


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(triton.knobs.runtime, "add_stages_inspection_hook", None)
    caplog.set_level(logging.INFO, "regbudget.triton")
    yield
    regbudget.triton.uninstall()


def test_one_line_ends_the_spills_and_leaves_nothing_behind(tmp_path, monkeypatch, caplog):
    plain = build()
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    environment = dict(os.environ)
    regbudget.triton.install()
    hooked = build()
    assert figure(plain, "ScratchSize") > 0 == figure(hooked, "ScratchSize")
    assert figure(hooked, "Occupancy") == figure(plain, "Occupancy")
    assert f"0 bytes of scratch instead of {figure(plain, 'ScratchSize')}" in caplog.text
    assert regbudget.inspect(hooked.asm["hsaco"])[0].scratch == 0
    assert dict(os.environ) == environment
    assert not list((tmp_path / "temporary").iterdir())

    regbudget.triton.uninstall()
    assert build().hash == plain.hash != hooked.hash


def test_a_kernel_with_nothing_to_gain_is_built_once(monkeypatch):
    plain = build(SMALL)
    regbudget.triton.install()
    started = []
    monkeypatch.setattr("subprocess.run", lambda *words, **_: started.append(words))
    assert build(SMALL).asm["amdgcn"] == plain.asm["amdgcn"]
    assert not started


def test_a_kernel_for_gfx1100_keeps_the_registers_that_its_launch_fills():
    def inputs(kernel):
        return re.findall(r"\.amdhsa_(?:user|system)_\w+ \d+", kernel.asm["amdgcn"])

    tiles = {"ROWS": 128, "STEP": 64, "HEAD": 64}
    plain = build(tiles, "gfx1100")
    regbudget.triton.install()
    hooked = build(tiles, "gfx1100")
    assert figure(hooked, "ScratchSize") < figure(plain, "ScratchSize")
    assert inputs(hooked) == inputs(plain) != []


def test_the_plain_kernel_is_used_if_the_code_generator_fails(monkeypatch, caplog):
    plain = build()
    regbudget.triton.install()
    monkeypatch.setattr("sys.executable", "/bin/false")
    assert build().asm["amdgcn"] == plain.asm["amdgcn"]
    assert "attention: the plain build is used, since Triton's code generator failed" in caplog.text


def test_another_hook_and_other_threads_are_not_disturbed():
    seen = []

    def other(*arguments):
        seen.extend(arguments[1:2])
        return "key", "digest"

    triton.knobs.runtime.add_stages_inspection_hook = other
    regbudget.triton.install()
    regbudget.triton.install()
    with ThreadPoolExecutor() as pool:
        kernels = list(pool.map(build, [SPILLING] * 2, ["gfx942", "gfx950"]))
    assert [figure(kernel, "ScratchSize") for kernel in kernels] == [0, 0]
    assert len(seen) == 2
    regbudget.triton.uninstall()
    assert triton.knobs.runtime.add_stages_inspection_hook is other


def test_the_stages_of_another_vendor_stay_as_they_are():
    regbudget.triton.install()
    backend = triton.compiler.make_backend(triton.backends.compiler.GPUTarget("cuda", 90, 32))
    options, stages = backend.parse_options({}), {}
    backend.add_stages(stages, options, triton.backends.compiler.Language.TRITON)
    assert {stage.__module__ for stage in stages.values()} == {type(backend).__module__}


def test_a_triton_that_takes_no_mir_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(triton.knobs, "amd", object())
    with pytest.raises(ImportError, match="needs Triton 3"):
        regbudget.triton.install()


def test_screening_judges_the_kernel_that_will_run():
    def kept():
        config = triton.Config({**SPILLING, "waves_per_eu": 2}, num_warps=4, num_stages=1)
        arguments = {**dict.fromkeys(TENSORS, tl.float16), "length": 1024}
        return regbudget.triton.screen(attention, [config], "gfx942", arguments, max_scratch=0).kept

    assert not kept()
    regbudget.triton.install()
    assert kept()


def test_a_report_on_a_dump_gives_no_count_of_llvm(tmp_path, monkeypatch, command):
    monkeypatch.setenv("TRITON_DUMP_MIR", str(tmp_path))
    build()
    [dump] = tmp_path.glob("*.txt")
    [function] = regbudget.peak(dump).functions
    assert function.before_scheduler
    assert function.demand.vgprs > 256
    assert function.expected is None
    text = command("peak", dump).stdout
    assert "from before LLVM's scheduler" in text
    assert "allocated" not in text
