"""check_sources.py BUILD tidy|includes [PATTERN]: checks each of the project's files in BUILD/compile_commands.json.

`tidy` runs clang-tidy. `includes` finds a missing include that the other files of its group would hide.
A file that passed is not checked again until it, a project file that it includes, its flags or the check has changed.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from group_includes import parse_unity_file

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "regbudget" / "passed"
SEARCHED = [ROOT / folder for folder in ("include", "tools", "tests", "tests/conformance", "bindings/c/include")]


@cache
def includes(file: Path) -> list[Path]:
    names = re.findall(r'^#\s*include\s*[<"]([^>"]+)', file.read_text(), re.MULTILINE)
    return [path for name in names for folder in (file.parent, *SEARCHED) if (path := folder / name).is_file()]


def inputs(file: Path) -> list[Path]:
    found = [file]
    for known in found:
        found += [path for path in dict.fromkeys(includes(known)) if path not in found]
    return found


def tidy(build: str, entry: dict[str, str]) -> subprocess.CompletedProcess[str]:
    command = ["clang-tidy-22", "--quiet", "-p", build, entry["file"]]
    return subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)


def check(build: str, job: str, setup: str, entry: dict[str, str]) -> bool:
    texts = [job, setup, entry["command"], *(path.read_text() for path in inputs(Path(entry["file"])))]
    stamp = PASSED / hashlib.sha256("\0".join(texts).replace(str(ROOT), "").encode()).hexdigest()
    if stamp.exists():
        return True
    run = tidy(build, entry) if job == "tidy" else parse_unity_file(entry)
    if run.returncode == 0:
        stamp.touch()
    else:
        print(run.stdout, run.stderr, flush=True)
    return run.returncode == 0


def main(build: str, job: str, pattern: str = "") -> int:
    entries = json.loads((Path(build) / "compile_commands.json").read_text())
    entries = [entry for entry in entries if re.search(pattern, entry["file"]) and "/nanobind/" not in entry["file"]]
    # The largest go first, so that no core idles at the end.
    entries.sort(key=lambda entry: -len(inputs(Path(entry["file"]))))
    rules = [Path(__file__), ROOT / (".clang-tidy" if job == "tidy" else "scripts/group_includes.py")]
    setup = subprocess.check_output(["clang-22", "--version"], text=True) + "".join(map(Path.read_text, rules))
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(lambda entry: check(build, job, setup, entry), entries)).count(False)
    print(f"{job}: {failed} of {len(entries)} files fail")
    return 1 if failed or not entries else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
