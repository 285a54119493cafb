import json
import os
import pickle
import signal
import threading
from pathlib import Path

import pandas
import pytest
import sarif_pydantic

import regbudget

SMALL = "kernels/small.hsaco"


def test_each_function_follows_its_command(command, document, assert_typed):
    kernels = regbudget.inspect(Path(SMALL), "kernels/7_kernel_trace.csv", sort="registers", dynamic_lds=1024)
    assert kernels.to_dict() == document(
        "inspect", SMALL, "kernels/7_kernel_trace.csv", "--sort=registers", "--dynamic-lds=1024"
    )
    for kernel in kernels:
        assert_typed(kernel)
    for result, arguments in [
        (regbudget.check(SMALL, min_waves=3), ["check", SMALL, "--min-waves=3"]),
        (
            regbudget.check(SMALL, baseline="baseline-format1.json"),
            ["check", SMALL, "--baseline=baseline-format1.json"],
        ),
        (regbudget.diff(SMALL, "kernels/plain.bundle"), ["diff", SMALL, "kernels/plain.bundle"]),
        (
            regbudget.spills("finished/sum.s", workgroup=64, dynamic_lds=30000),
            ["spills", "finished/sum.s", "--workgroup=64", "--dynamic-lds=30000"],
        ),
        (regbudget.peak("finished/sum.s", at="sum.hip:4"), ["peak", "finished/sum.s", "--at=sum.hip:4"]),
        (
            regbudget.peak("mir/loop.mir", kind="agpr", lines=(19, 21), all_places=True),
            ["peak", "mir/loop.mir", "--kind=agpr", "--lines=19:21", "--all-places"],
        ),
        (regbudget.spills("finished/sum.s"), ["spills", "finished/sum.s"]),
    ]:
        assert result.to_dict() == document(*arguments)
        assert str(result) == command(*arguments).stdout
        assert_typed(result)
        assert pickle.loads(pickle.dumps(result)) == result


def test_bytes_are_read_as_a_file_is():
    # small.hip takes v4 and a127: 8 up to accum_offset, and 128.
    [wide] = regbudget.inspect(Path(SMALL).read_bytes(), name="wide")
    assert (wide.total_vgprs, wide.waves) == (136, [3, 3])
    assert wide._repr_svg_().startswith("<svg")
    assert "peak: 6 VGPRs" in regbudget.peak("finished/sum.s")._repr_svg_()


def test_kernels_turn_into_a_frame():
    kernels = regbudget.inspect(SMALL)
    assert list(pandas.DataFrame(kernels)["name"]) == ["wide", "capped"]
    frame = kernels.to_pandas()
    assert (list(frame["waves"]), frame["next.total_vgprs"][0]) == ([3, 2], 128)


def test_a_list_of_kernels_serves_as_a_baseline(tmp_path):
    baseline = tmp_path / os.fsdecode(b"caf\xe9.json")
    baseline.write_text(json.dumps(regbudget.inspect(SMALL).to_dict()))
    assert regbudget.check(SMALL, baseline=baseline, strict=True).compared == 2
    assert regbudget.check(SMALL, min_waves=2)
    assert not regbudget.check(SMALL, min_waves=3)


def test_bad_input_raises_with_the_commands_message(command, tmp_path):
    (tmp_path / "empty.hsaco").touch()
    for path, error in [("missing.so", FileNotFoundError), (tmp_path / "empty.hsaco", ValueError)]:
        for function, flags in [(regbudget.inspect, {}), (regbudget.check, {"no_spills": True}), (regbudget.peak, {})]:
            with pytest.raises(error) as raised:
                function(path, **flags)
            assert raised.value.args[-1] in command("inspect", path).stderr
    kernels = regbudget.inspect(SMALL, "missing.so", keep_going=True)
    assert (len(kernels), len(kernels.errors), kernels.skipped) == (2, 1, [])
    for call in [regbudget.inspect, lambda: regbudget.inspect(""), lambda: regbudget.inspect(SMALL, nmae="wide")]:
        with pytest.raises(ValueError):
            call()
    with pytest.raises(ValueError, match="no figure"):
        regbudget.check("kernels/info.txt", no_spills=True)


def test_a_long_call_lets_other_threads_run(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    found = []
    reader = threading.Thread(target=lambda: found.extend(regbudget.inspect(pipe)))
    reader.start()
    # Opening waits for the reader, which by then waits for these bytes.
    with pipe.open("wb") as writer:
        writer.write(Path(SMALL).read_bytes())
    reader.join()
    assert len(found) == 2


def test_sarif_is_read_by_another_library_and_names_stay_text(command, tmp_path, monkeypatch):
    assembly = Path("kernels/small.s").read_text().replace("capped", "a[b](c){0}")
    monkeypatch.chdir(tmp_path)
    Path("my café.s").write_text(assembly.replace(".name:           a[b](c){0}", '.name: "a[b](c){0}"'))
    log = regbudget.check("my café.s", min_waves=3, exclude="*.so").to_sarif()
    assert log == command("check", "my café.s", "--min-waves=3", "--sarif=-").stdout
    [result] = sarif_pydantic.Sarif.model_validate_json(log).runs[0].results
    assert (result.rule_id, result.message.text) == ("min_waves", r"a\[b\](c){{0}} on gfx942: 2 waves, below 3")
    assert result.locations[0].physical_location.artifact_location.uri == "my%20caf%C3%A9.s"


def test_ctrl_c_ends_a_long_call(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The call waits for a writer, which comes only after it was interrupted.
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        regbudget.inspect(pipe)
    pipe.write_bytes(b"")


def test_the_projects_file_is_heeded_and_a_keyword_wins_over_it(tmp_path, monkeypatch):
    small = Path("kernels/small.s").resolve()
    (tmp_path / "regbudget.toml").write_text("[check]\nmin_waves = 3\n[[kernel]]\nname = 'wide'\ndynamic_lds = 512\n")
    assert not regbudget.check(small, config=tmp_path / "regbudget.toml")
    monkeypatch.chdir(tmp_path)
    assert regbudget.check(small, min_waves=2)
    assert [kernel.dynamic_lds for kernel in regbudget.inspect(small)] == [512, None]
    assert "regbudget.toml" in regbudget.peak(small).notes[0]
