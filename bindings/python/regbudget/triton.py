"""Triton kernels on AMD GPUs, with no GPU present. Triton itself is imported only when a kernel is compiled."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ._files import check, inspect
from ._queries import target
from .results import Kernel

__all__ = ["Screening", "Verdict", "describe", "pruner", "screen"]


class Verdict(NamedTuple):
    """A `triton.Config`, what it compiled to if it did, and why it was dropped if it was."""

    config: Any
    kernel: Kernel | None
    reason: str | None


class Screening(NamedTuple):
    """The configurations that passed, and the verdicts on those that did not."""

    kept: list[Any]
    dropped: list[Verdict]


def _launch(compiled: Any) -> dict[str, Any]:
    """Triton asks for its LDS at launch, so the code object does not have it."""
    if "hsaco" not in compiled.asm:
        raise ValueError("the kernel was not compiled for an AMD GPU")
    metadata = compiled.metadata
    return {"workgroup": metadata.num_warps * metadata.warp_size, "dynamic_lds": metadata.shared}


def describe(compiled: Any) -> Kernel:
    """A kernel that `triton.compile`, `warmup` or a launch returned, with its real LDS and launch size."""
    launch = _launch(compiled)
    return inspect(compiled.asm["hsaco"], **launch)[0]


def _compile(kernel: Any, gpu: Any, arguments: dict[str, Any]) -> Any:
    """Specializes as a launch would, since aligned pointers and strides of 1 change the registers a great deal."""
    from triton import JITFunction, compile
    from triton.compiler import ASTSource, make_backend
    from triton.runtime.jit import create_function_from_signature

    while not isinstance(kernel, JITFunction):
        for name, heuristic in getattr(kernel, "values", {}).items():
            arguments[name] = heuristic(arguments)
        kernel = kernel.fn
    backend = make_backend(gpu)
    bound = create_function_from_signature(kernel.signature, kernel.params, backend)(**arguments)
    options, signature, constants, attributes = kernel._pack_args(backend, arguments, *bound)
    return compile(ASTSource(kernel, signature, constants, attributes), target=gpu, options=options.__dict__)


def screen(
    kernel: Any, configs: Iterable[Any], gpu: str, arguments: Mapping[str, Any], *, min_waves: int = 1
) -> Screening:
    """Compiles `kernel` for `gpu` in each of `configs`, and keeps those that spill nothing and reach `min_waves`.

    `arguments` are those of a launch, by name. A Triton type such as `tl.float16` stands for an aligned tensor.
    """
    from triton.backends.compiler import GPUTarget
    from triton.errors import TritonError
    from triton.language import dtype
    from triton.runtime.jit import JITFunction, MockTensor

    found = target(gpu)
    device = GPUTarget("hip", found.name, found.wave_size)
    source = kernel
    while not isinstance(source, JITFunction):
        source = source.fn
    tensors = {param.name for param in source.params if not param.is_constexpr}
    given = {
        name: MockTensor(value) if name in tensors and isinstance(value, dtype) else value
        for name, value in arguments.items()
    }
    result = Screening([], [])
    for config in configs:
        try:
            compiled = _compile(kernel, device, {**given, **config.all_kwargs()})
            verdict = check(compiled.asm["hsaco"], min_waves=min_waves, no_spills=True, **_launch(compiled))
        except (TritonError, RuntimeError, ValueError, AssertionError) as error:
            result.dropped.append(Verdict(config, None, f"It cannot be built for {found.name}: {error}"))
            continue
        if verdict:
            result.kept.append(config)
            continue
        described = describe(compiled)
        faults = "; ".join(violation.message for violation in verdict.violations)
        result.dropped.append(Verdict(config, described, " ".join([f"{faults}.", *map(str, described.advice[:1])])))
    return result


def pruner(kernel: Any, gpu: str, *, min_waves: int = 1) -> Callable[..., list[Any]]:
    """An `early_config_prune` that screens. If no configuration passes, it warns and keeps them all."""

    def prune(configs: list[Any], named_args: Mapping[str, Any], **kwargs: Any) -> list[Any]:
        # These two are for the launcher, and not for the kernel.
        arguments = {name: value for name, value in {**named_args, **kwargs}.items() if name not in ("grid", "warmup")}
        kept, dropped = screen(kernel, configs, gpu, arguments, min_waves=min_waves)
        if dropped and not kept:
            warnings.warn(f"regbudget keeps every configuration, since none passes: {dropped[0].reason}", stacklevel=2)
        return kept or list(configs)

    return prune
