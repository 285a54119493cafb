import json
import pickle
import random
import subprocess
import sys

import numpy
import pytest

import regbudget

TARGETS = ["gfx900", "gfx908", "gfx90a:xnack-", "MI300X", "RX 7900 XTX", "gfx1201", "gfx1250", 90402, "gfx9999"]
WRONG = [-1, 2**32, 1.5, "many", True, [1], [3, 2, 1], None, 0]


def random_request(rng):
    def count(most):
        return rng.choice(WRONG) if rng.random() < 0.02 else rng.randint(0, most)

    def some(chance, **keys):
        return {key: value for key, value in keys.items() if rng.random() < chance}

    def pressure():
        return some(0.5, sgprs=count(120), vgprs=count(300), avgprs=count(300), vgpr_tuples=count(64)) | some(
            0.2, agprs=count(300)
        )

    def graph(**keys):
        return [{"successors": [rng.randrange(4)], **keys} for _ in range(rng.randint(3, 5))]

    attributes = some(
        0.4,
        **{
            "amdgpu-flat-work-group-size": rng.choice(["1,256", "512,512", "256"]),
            "amdgpu-waves-per-eu": f"{count(9)}",
            "amdgpu-agpr-alloc": f"{count(128)}",
        },
    )
    keys = {
        "target": {},
        "limits": {"waves": count(11)},
        "occupancy": some(0.5, vgprs=count(300), sgprs=count(110), lds=count(70000), grid=count(3000))
        | some(0.6, workgroup=rng.choice([count(1100), [count(64), count(1100)], (64, 256)]))
        | some(0.15, agprs=count(256), total_vgprs=count(520), dynamic_lds=count(30000), compute_units=count(9))
        | some(0.2, waves_per_eu=rng.choice([count(9), (count(4), count(9))])),
        "budget": {"attributes": attributes},
        "compare": {"attributes": attributes, "a": pressure(), "b": pressure()} | some(0.3, max_waves=count(9)),
        "fit": {"pressure": pressure()} | rng.choice([{"attributes": attributes}, {"waves": count(11)}]),
        "nops": some(0.8, hazard=count(20), padding=count(40)),
        "frequencies": {"entry_waves": count(9), "source": graph(waves=count(9)), "blocks": graph(source=count(3))},
        "place_spills": {"blocks": graph(needs=[rng.choice(["register", "memory"])])},
    }
    op = rng.choice([*keys, *["occupancy"] * 6])
    request = keys[op] | some(0.01, typo=1)
    if op not in ("frequencies", "place_spills"):
        request["target"] = rng.choice(TARGETS)
        request |= some(0.08, rules=rng.choice(["llvm22", "LLVM19", "gcc"]), wave_size=rng.choice([0, 32, 64]))
        request |= some(0.05, cu_mode=rng.choice([True, False, 1]), dynamic_vgpr_block=rng.choice([16, 7]))
    return op, request


def test_ten_thousand_requests_are_answered_as_query_does(command, assert_typed):
    rng = random.Random(13)
    requests = [random_request(rng) for _ in range(10_000)]
    lines = command("query", stdin="".join(json.dumps({"op": op, **keys}) + "\n" for op, keys in requests)).stdout
    answers = [json.loads(line) for line in lines.splitlines()]
    assert {op for (op, _), answer in zip(requests, answers, strict=True) if "error" not in answer} == {
        op for op, _ in requests
    }
    assert 1000 < sum("error" in answer for answer in answers) < 5000
    for number, ((op, keys), answer) in enumerate(zip(requests, answers, strict=True)):
        if "error" in answer:
            with pytest.raises(ValueError) as raised:
                getattr(regbudget, op)(**keys)
            assert str(raised.value) == answer["error"]
            continue
        result = getattr(regbudget, op)(**keys)
        assert result.to_dict() == answer
        if op == "occupancy":
            assert result.waves == answer["waves"]
        if number % 10 == 0:
            assert_typed(result)


def test_a_result_reads_well():
    result = regbudget.occupancy("MI300X", vgprs=130, workgroup=256)
    # 130 rounds up to 136, and 512 // 136 is 3.
    assert (result.waves, result.next.total_vgprs, result.device.workgroups) == ([3, 3], 128, 3 * 304)
    assert repr(result).startswith("Occupancy(waves=[3, 3], max_waves=8, limited_by=['vgprs']")
    assert result.meets_waves_per_eu is None
    assert "at most 128" in str(result.advice[0])
    assert result._repr_svg_().startswith("<svg")
    with pytest.raises(AttributeError):
        result.wave  # noqa: B018


def test_a_result_does_not_change_with_its_arguments_or_its_dict():
    sizes = [256, 256]
    result = regbudget.occupancy("gfx942", vgprs=numpy.int64(130), workgroup=sizes)
    sizes[1] = 1024
    result.to_dict()["resident"]["workgroups"] = 0
    assert result.resident.workgroups == 3
    with pytest.raises(ValueError, match="expected a number"):
        regbudget.occupancy("gfx942", vgprs=object())


def test_results_and_functions_reach_a_process_pool():
    for thing in (regbudget.occupancy("gfx942", vgprs=130), regbudget.budget("gfx942"), regbudget.occupancy):
        assert pickle.loads(pickle.dumps(thing)) == thing


def test_importing_changes_nothing_about_the_process():
    script = """
import resource, sys, threading
def state():
    signals = [line for line in open('/proc/self/status') if line.startswith(('SigCgt', 'SigIgn', 'Threads'))]
    return signals, resource.getrlimit(resource.RLIMIT_DATA)
before = state()
import regbudget, regbudget.triton
regbudget.occupancy('gfx942', vgprs=1).advice
assert state() == before and not {'triton', 'pandas'} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_command_runs_as_a_module(command):
    for arguments in (["occupancy", "gfx942", "--vgprs", "130"], ["limits", "gfx9999"], ["--version"]):
        ours = subprocess.run([sys.executable, "-m", "regbudget", *arguments], capture_output=True, text=True)
        theirs = command(*arguments)
        assert (ours.returncode, ours.stdout, ours.stderr) == (theirs.returncode, theirs.stdout, theirs.stderr)
    assert ours.stdout == f"regbudget {regbudget.__version__}\n"
