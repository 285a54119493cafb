import pytest

import regbudget


def test_tune_agrees_with_the_command(command, assert_typed):
    result = regbudget.tune("./fake-compiler 'a b.hip'", name="wide", define={"TILE": [2, 3]}, plugin="fake-compiler")
    printed = command(
        "tune",
        "--name",
        "wide",
        "--plugin",
        "fake-compiler",
        "--define",
        "TILE=2,3",
        "--",
        "./fake-compiler",
        "a b.hip",
    ).stdout
    assert str(result).strip() == printed.strip()
    assert_typed(result)
    frame = result.to_pandas()
    # 512 / 128 waves on each of 4 SIMDs.
    assert list(frame[frame.best].resident_waves) == [16]
    assert list(frame.error.dropna()) == ["no such tile"]
    assert "wide on gfx942" in result._repr_svg_()


def test_tune_raises_with_the_compilers_message():
    with pytest.raises(ValueError, match="no such tile"):
        regbudget.tune(["./fake-compiler", "broken.hip"])


def test_tune_runs_a_script_and_writes_its_recipe(tmp_path):
    script = "sh -c 'case $REGBUDGET_FLAGS in *lsr) echo 1;; *) echo 2;; esac'"
    result = regbudget.tune("./fake-compiler k.hip", run=script, repeat=2, output=tmp_path / "recipe")
    assert result.kernels[0].variants[0].measured == 2
    assert result.recipes[0].flags == ["-mllvm", "-disable-lsr"]
    assert "-disable-lsr" in (tmp_path / "recipe").read_text()
