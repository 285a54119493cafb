"""The commands that read files, with their flags as keywords."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from . import _core, results
from ._record import to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords
    from ._keywords import Path

    _Inputs = list[tuple[bytes, bytes | None]]


def _inputs(sources: Sequence[Path | bytes], takes_bytes: bool = True) -> _Inputs:
    if not sources:
        raise ValueError("give a path")
    inputs: _Inputs = []
    for source in sources:
        if isinstance(source, bytes | bytearray | memoryview):
            if not takes_bytes:
                raise ValueError("give a path, and not the bytes of a file")
            inputs.append((b"<bytes>", bytes(source)))
        elif not (path := os.fsencode(source)) or b"\0" in path:
            raise ValueError(f"{source!r} is no path")
        else:
            inputs.append((path, None))
    return inputs


def _fail(message: str, inputs: _Inputs) -> NoReturn:
    """Raises OSError if the system refuses a file that the message names, and otherwise ValueError."""
    for path, content in inputs:
        if content is None and path != b"-" and os.fsdecode(path) in message:
            try:
                os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
            except OSError as error:
                raise OSError(error.errno, message) from None
    raise ValueError(message) from None


def _ask(
    command: Callable[[_Inputs, str], tuple[str, str]],
    inputs: _Inputs,
    options: Mapping[str, object],
    keep_going: bool = False,
) -> tuple[dict[str, Any], str]:
    try:
        document, text = command(inputs, to_json(options))
    except ValueError as error:
        _fail(str(error), inputs)
    answer: dict[str, Any] = json.loads(document)
    if answer["errors"] and not keep_going:
        _fail("\n".join(answer["errors"]), inputs)
    return answer, text


def _chart(inputs: _Inputs, options: str) -> str:
    return _core.pressure_chart(inputs, options)[1]


def _sarif(inputs: _Inputs, options: Mapping[str, object]) -> str:
    return _core.check(inputs, to_json({**options, "with_places": True}))[1]


def inspect(*paths: Path | bytes, keep_going: bool = False, **options: Unpack[_keywords.Inspect]) -> results.Kernels:
    """The kernels in files, folders, or the bytes of a file.

    It raises on a file that it cannot read. With `keep_going`, such a file is one of the list's `errors` instead.
    """
    return results.Kernels(_ask(_core.inspect, _inputs(paths), options, keep_going)[0])


def check(*paths: Path | bytes, baseline: Path | None = None, **options: Unpack[_keywords.Check]) -> results.Check:
    """Holds kernels against rules or a baseline. The result is true if they pass. It raises unless all were judged."""
    inputs = _inputs(paths) + ([] if baseline is None else _inputs([baseline], takes_bytes=False))
    asked = {**options, "has_baseline": baseline is not None}
    return results.Check(*_ask(_core.check, inputs, asked), partial(_sarif, inputs, asked))


def diff(old: Path | bytes, new: Path | bytes, **options: Unpack[_keywords.Diff]) -> results.Diff:
    """What changed between two builds, each of which may be a baseline."""
    return results.Diff(*_ask(_core.diff, _inputs([old, new]), options))


def peak(
    path: Path, *, kind: str | Sequence[str] = (), at: str | int | None = None, **options: Unpack[_keywords.Peak]
) -> results.Peaks:
    """The values that make the peak of register pressure, in assembly, a binary, a folder or MIR."""
    inputs = _inputs([path], takes_bytes=False)
    asked = {**options, "kind": kind.split(",") if isinstance(kind, str) else kind, "at": at and str(at)}
    return results.Peaks(*_ask(_core.peak, inputs, asked), partial(_chart, inputs, to_json(options)))


def spills(*paths: Path, **options: Unpack[_keywords.Functions]) -> results.Spills:
    """Where finished code spills, by loop and by source line. Its chart is that of the first path."""
    inputs = _inputs(paths, takes_bytes=False)
    return results.Spills(*_ask(_core.spills, inputs, options), partial(_chart, inputs, to_json(options)))


def tune(
    command: Sequence[Path] | Path,
    *,
    define: Mapping[str, Sequence[object]] | None = None,
    **options: Unpack[_keywords.Tune],
) -> results.Tuning:
    """Tries the remedies with the compiler of `command`, which is a list of words or one line.

    With `build`, the command is looked up in that folder's compile_commands.json, and `command` is the source file.
    """
    if isinstance(command, str | os.PathLike):
        command = [command] if options.get("build") else shlex.split(os.fspath(command))
    macros = [f"{name}={','.join(map(str, values))}" for name, values in (define or {}).items()]
    return results.Tuning(*_core.tune(to_json({**options, "command": command, "define": macros})))
