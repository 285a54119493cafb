"""group_includes.py 'CLANG FLAGS' HEADER...: finds each include that is missing from one of a group of files.

Parsing every file alone would take many minutes. So Clang parses the group once, with each of our files as a
submodule, which sees only what it includes itself.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def find_all(pattern: str, files: list[Path]) -> list[str]:
    return [found for file in files for found in re.findall(pattern, file.read_text(), re.MULTILINE)]


def shared_headers(compiler: list[str], group: Path) -> set[Path]:
    """Our own headers, and those that several of our files name. As submodules, they are parsed only once."""
    rule = subprocess.check_output([*compiler, "-M", group], text=True)
    read = {Path(name).resolve() for name in shlex.split(rule.replace("\\\n", " "))[2:]}
    read_by_depth = sorted(read, key=lambda path: len(path.parts))
    ours = [path for path in read if ROOT in path.parents and "site-packages" not in path.parts]
    names = [name for name, count in Counter(find_all(r"^#include <(.+)>", ours)).items() if count > 1]
    # The headers of these two libraries share some among themselves.
    names += ["nlohmann/json.hpp", "nlohmann/json_fwd.hpp", "nlohmann/detail/abi_macros.hpp", "nanobind/nanobind.h"]
    theirs = [next((path for path in read_by_depth if path.match(name)), None) for name in names]
    return {path for path in (*ours, *theirs) if path and path.suffix != ".cpp"}


def write_parts(folder: Path, sources: list[Path]) -> list[Path]:
    # A submodule cannot see into an anonymous namespace that another opened first, so all include the one that does.
    openings = sorted(set(find_all(r"^namespace [\w:]+ \{", sources)))
    parts = {"first.hpp": "#pragma once\nnamespace {}\n" + "".join(f"{line} namespace {{}} }}\n" for line in openings)}
    parts |= {f"{i}.hpp": f'#include "first.hpp"\n#include "{source}"\n' for i, source in enumerate(sources)}
    for name, text in parts.items():
        (folder / name).write_text(text)
    return [folder / name for name in parts]


def parse_apart(compiler: list[str], files: list[Path], shared: set[Path]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        submodules = "".join(
            f'module m{i} {{ header "{path}" export * }}\n' for i, path in enumerate([*files, *shared])
        )
        Path(folder, "map").write_text(f"module all {{\n{submodules}}}\n")
        Path(folder, "all.cpp").write_text("".join(f'#include "{path}"\n' for path in files))
        apart = ["-Xclang", "-fmodules-local-submodule-visibility", "-fmodule-name=all", "-fmodule-map-file=map"]
        return subprocess.run(
            [*compiler, *apart, "-fsyntax-only", "all.cpp"], cwd=folder, capture_output=True, text=True
        )


def parse_unity_file(entry: dict[str, str]) -> subprocess.CompletedProcess[str]:
    words, group = shlex.split(entry["command"]), Path(entry["file"])
    # Python.h defines that macro, and all submodules must agree on it.
    compiler = [*words[: words.index("-o")], "-w", "-D_FILE_OFFSET_BITS=64"]
    sources = [Path(name) for name in find_all(r'^#include "(.+)"', [group])]
    # LLVM's headers cannot be submodules.
    if "regbudget_llvm_plugin.dir" in group.parts:
        return subprocess.run([*compiler, "-fsyntax-only", *sources], capture_output=True, text=True)
    with tempfile.TemporaryDirectory() as folder:
        return parse_apart(compiler, write_parts(Path(folder), sources), shared_headers(compiler, group))


if __name__ == "__main__":
    run = parse_apart(shlex.split(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]], set())
    sys.stderr.write(run.stderr)
    sys.exit(run.returncode)
