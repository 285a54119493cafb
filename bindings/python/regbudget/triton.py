"""Triton kernels on AMD GPUs, with no GPU present. Triton itself is imported only when a kernel is compiled."""

from __future__ import annotations

import copy
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core
from ._files import check, inspect
from ._record import to_json
from ._triton_compiler import CannotBuild, Compiler, cache_entry, large_tensor
from ._triton_hook import install, uninstall
from .results import Kernel, TritonTuning

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords

__all__ = ["Screening", "Verdict", "describe", "install", "large_tensor", "pruner", "screen", "tune", "uninstall"]

_MOST_BUILDS = 24


class Verdict(NamedTuple):
    """A `triton.Config`, what it compiled to if it did, and why it was dropped if it was."""

    config: Any
    kernel: Kernel | None
    reason: str | None


class Screening(NamedTuple):
    """The configurations that passed, and the verdicts on those that did not."""

    kept: list[Any]
    dropped: list[Verdict]


def describe(compiled: Any) -> Kernel:
    """A kernel that `triton.compile`, `warmup` or a launch returned, with its real LDS and launch size."""
    return inspect(cache_entry(compiled), config=os.devnull)[0]


def _with_defaults(rules: _keywords.Rules) -> _keywords.Rules:
    """Bad rules raise here, even if no configuration builds."""
    complete: _keywords.Rules = {"min_waves": 1, "no_loop_spills": True, **rules}
    _core.validate_rules(to_json(complete))
    return complete


def screen(
    kernel: Any, configs: Iterable[Any], gpu: str, arguments: Mapping[str, Any], **rules: Unpack[_keywords.Rules]
) -> Screening:
    """Compiles `kernel` for `gpu` in each of `configs`, and keeps those that pass `regbudget.check` with `rules`.

    By default they must launch, and must not spill in a loop. `arguments` are those of a launch, by name. A Triton
    type such as `tl.float16` stands for an aligned tensor of under 2 GiB, and `large_tensor(tl.float16)` for any other.
    """
    rules = _with_defaults(rules)
    compiler = Compiler(kernel, gpu, arguments)
    result = Screening([], [])
    for config in configs:
        try:
            compiled = compiler.compile(config)
        except CannotBuild as error:
            result.dropped.append(Verdict(config, None, str(error)))
            continue
        if verdict := check(cache_entry(compiled), config=os.devnull, **rules):
            result.kept.append(config)
            continue
        described = describe(compiled)
        faults = "; ".join(violation.message for violation in verdict.violations)
        result.dropped.append(Verdict(config, described, " ".join([f"{faults}.", *map(str, described.advice[:1])])))
    return result


def pruner(kernel: Any, gpu: str, **rules: Unpack[_keywords.Rules]) -> Callable[..., list[Any]]:
    """An `early_config_prune` that screens. If no configuration passes, it warns and keeps them all."""
    rules = _with_defaults(rules)

    def prune(configs: list[Any], named_args: Mapping[str, Any], **kwargs: Any) -> list[Any]:
        # These two are for the launcher, and not for the kernel.
        arguments = {name: value for name, value in {**named_args, **kwargs}.items() if name not in ("grid", "warmup")}
        kept, dropped = screen(kernel, configs, gpu, arguments, **rules)
        if dropped and not kept:
            warnings.warn(f"regbudget keeps every configuration, since none passes: {dropped[0].reason}", stacklevel=2)
        return kept or list(configs)

    return prune


def _changed(config: Any, options: Mapping[str, int]) -> Any:
    changed = copy.copy(config)
    changed.kwargs = dict(config.kwargs)
    for name, value in options.items():
        if name == "waves_per_eu":
            changed.kwargs[name] = value
        else:
            setattr(changed, name, value)
    return changed


def tune(kernel: Any, config: Any, gpu: str, arguments: Mapping[str, Any]) -> TritonTuning:
    """Compiles `kernel` with other values of `waves_per_eu`, `num_stages` and `num_warps` around `config`.

    The result is that of `regbudget.tune`, and its `configs` are those to hand to the autotuner.
    """
    compiler = Compiler(kernel, gpu, arguments)
    variants: list[dict[str, Any]] = []

    def build(options: dict[str, int]) -> list[int]:
        """Returns the values of waves_per_eu that the library would try from there."""
        if len(variants) == _MOST_BUILDS:
            return []
        try:
            path = cache_entry(compiler.compile(_changed(config, options)))
        except CannotBuild as error:
            if not options:
                raise ValueError(str(error)) from error
            variants.append({"options": options, "error": str(error).splitlines()[0]})
            return []
        variants.append({"options": options, "path": path})
        return _core.waves_to_try(path)

    steps = build({})
    stages, warps = config.num_stages, config.num_warps
    # These two change the LDS and the registers of a thread, so they are worth a build whatever the limit is.
    shapes = [{"num_stages": count} for count in sorted({1, stages - 1, stages + 1} - {0, stages})]
    shapes += [{"num_warps": count} for count in (warps // 2, warps * 2) if count]
    nearest = [build(shape)[:1] for shape in shapes]
    for waves in steps:
        build({"waves_per_eu": waves})
    for shape, values in zip(shapes, nearest, strict=True):
        for waves in values:
            build({**shape, "waves_per_eu": waves})
    configs = [_changed(config, variant["options"]) for variant in variants]
    return TritonTuning(*_core.judge_variants(to_json({"variants": variants})), configs)
