import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_test_data(monkeypatch):
    monkeypatch.chdir(ROOT / "tests/data")


@pytest.fixture
def command():
    """Runs the command that was built on its own, which is what the package must agree with."""
    program = os.environ.get("REGBUDGET_COMMAND", ROOT / "build/regbudget")
    return lambda *arguments, stdin="": subprocess.run(
        [program, *map(str, arguments)], input=stdin, capture_output=True, text=True
    )


@pytest.fixture
def document(command):
    return lambda *arguments: json.loads(command(*arguments, "--json").stdout)


@pytest.fixture
def assert_typed():
    """Every key of a result's JSON, at any depth, is an attribute with that value."""

    def walk(record):
        for key, value in record.to_dict().items():
            if key == "class":
                continue
            attribute = getattr(record, key)
            assert attribute == value
            for item in attribute if isinstance(attribute, list) else [attribute]:
                if hasattr(item, "to_dict"):
                    walk(item)

    return walk
