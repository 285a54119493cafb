"""Wraps the stage of Triton that makes assembly, so that a kernel which spills or lacks a wave is built again."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _core

_log = logging.getLogger("regbudget.triton")
_installing = threading.Lock()
_MOST_SECONDS = 600


class _Hook:
    """Triton calls it with no arguments for a key to its caches, and with the stages of each kernel."""

    def __init__(self, previous: Callable[..., Any] | None) -> None:
        self.previous = previous
        # Another hook may still call this one after `uninstall`.
        self.is_active = True

    def __call__(self, *arguments: Any) -> Any:
        if not arguments:
            key, digest = ("", "") if self.previous is None else self.previous()
            own = f"regbudget-{_core.version}" if self.is_active else ""
            return key + own, f"{digest}{own}"
        backend, stages, options = arguments[:3]
        if self.is_active and "amdgcn" in stages:
            # A build from MIR would undo what another hook does in this stage, so that one must be on the outside.
            if getattr(stages["amdgcn"], "__module__", None) == type(backend).__module__:
                stages["amdgcn"] = _rebuilding(stages["amdgcn"], options)
            else:
                _log.info("another hook has replaced the stage that makes assembly, so the kernel is left alone")
        return None if self.previous is None else self.previous(*arguments)


_hook: _Hook | None = None


def install() -> None:
    """From now on, a kernel for an AMD GPU that spills or is near a further wave is built again, if that gains.

    The logger `regbudget.triton` says what came of each. It raises ImportError for a Triton that cannot take MIR back.
    """
    global _hook
    import triton

    knobs = getattr(triton, "knobs", None)
    try:
        from triton.backends.amd.compiler import get_amd_codegen_target_triple, get_llvm_flags  # noqa: F401
    except ImportError:
        knobs = None
    if not (
        knobs and hasattr(knobs.runtime, "add_stages_inspection_hook") and hasattr(knobs.amd, "swap_mir_enable_misched")
    ):
        raise ImportError(
            f"regbudget.triton.install needs Triton 3.9 or later for AMD GPUs, and this is {triton.__version__}"
        )
    with _installing:
        if _hook is None:
            knobs.runtime.add_stages_inspection_hook = _hook = _Hook(knobs.runtime.add_stages_inspection_hook)


def uninstall() -> None:
    """Undoes `install`. Kernels that are compiled already stay as they are."""
    global _hook
    with _installing:
        if _hook is None:
            return
        import triton

        if triton.knobs.runtime.add_stages_inspection_hook is _hook:
            triton.knobs.runtime.add_stages_inspection_hook = _hook.previous
        _hook.is_active = False
        _hook = None


def _rebuilding(stage: Callable[[str, dict[str, Any]], str], options: Any) -> Callable[[str, dict[str, Any]], str]:
    def make_assembly(source: str, metadata: dict[str, Any]) -> str:
        plain = stage(source, metadata)
        try:
            return _best_build(source, plain, metadata, options)
        except Exception as error:
            _log.warning("%s: the plain build is used, since %s", metadata.get("name"), error)
            return plain

    return make_assembly


def _best_build(source: str, plain: str, metadata: dict[str, Any], options: Any) -> str:
    import triton

    name = metadata["name"]
    threads = metadata.get("num_warps", options.num_warps) * options.warp_size
    launch = _core.TritonLaunch(threads, metadata["shared"], options.waves_per_eu != 0)
    if not _core.is_worth_rebuilding(plain, launch):
        _log.debug("%s: there is nothing to gain", name)
        return plain
    if triton.knobs.amd.swap_mir or os.environ.get("DISABLE_LLVM_OPT", "").lower() not in ("", "0", "false", "off"):
        _log.info("%s: the plain build is used, since TRITON_SWAP_MIR or DISABLE_LLVM_OPT is set", name)
        return plain

    best, reasons = None, []
    with tempfile.TemporaryDirectory(prefix="regbudget-") as path:
        folder = Path(path)
        (folder / "plain.s").write_text(plain, "utf-8")
        _generate(folder, options, "translate_to_mir", source, "dump")
        rebuild = _core.Rebuild(folder / "plain.s", folder / "dump.txt", launch)
        while True:
            try:
                if (candidate := rebuild.next_candidate()) is None:
                    break
                method, mir, needs_scheduler = candidate
                (folder / "candidate.mir").write_text(mir, "utf-8")
                built = _generate(folder, options, "translate_mir_to_asm", "candidate.mir", False, needs_scheduler)
                if (reason := rebuild.offer(built)) is None:
                    best = method, built.read_text("utf-8")
                else:
                    reasons.append(f"{method}, {reason}")
            except (ValueError, RuntimeError) as error:
                reasons.append(str(error).replace(f"{folder}{os.sep}", ""))
    if best is None:
        _log.info("%s: the plain build is used: %s", name, "; ".join(dict.fromkeys(reasons)))
        return plain
    _log.info("%s: %s, for %s", name, best[0], rebuild.gain())
    _log.debug("%s: also tried: %s", name, "; ".join(reasons))
    return best[1]


def _generate(folder: Path, options: Any, function: str, subject: str, *more: object) -> Path:
    """Runs one function of Triton's LLVM in `folder`, and returns the file that has its result."""
    from triton._C import libtriton
    from triton.backends.amd.compiler import get_amd_codegen_target_triple, get_llvm_flags

    arch = options.arch
    arguments = [
        subject,
        get_amd_codegen_target_triple(arch),
        arch,
        "",
        get_llvm_flags(arch),
        options.enable_fp_fusion,
        *more,
    ]
    (folder / "arguments.json").write_text(json.dumps(arguments), "utf-8")
    program = Path(__file__).with_name("_triton_codegen.py")
    done = subprocess.run(
        [sys.executable, "-I", "-S", program, libtriton.__file__, function, "arguments.json", "result.s"],
        cwd=folder,
        env={**os.environ, "TRITON_DUMP_MIR": "."},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_MOST_SECONDS,
        check=False,
    )
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip()[-300:]
        raise RuntimeError(f"Triton's code generator failed with status {done.returncode}: {message}")
    return folder / "result.s"
