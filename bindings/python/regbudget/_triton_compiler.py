"""Compiles a Triton or Gluon kernel as a launch would, for a GPU that need not be there."""

from collections.abc import Mapping
from typing import Any

from ._queries import target

# The first release that specializes arguments in a step of its own.
OLDEST_TRITON = (3, 5)


class CannotBuild(Exception):
    """The compiler refuses one configuration."""


def cache_entry(compiled: Any) -> str:
    """The code object in Triton's cache. The files beside it have its LDS, its launch size and its assembly."""
    for name, path in compiled.metadata_group.items():
        if name.endswith(".hsaco"):
            return str(path)
    raise ValueError("the kernel was not compiled for an AMD GPU")


def large_tensor(dtype: Any) -> Any:
    """Stands for an aligned tensor of 2 GiB or more. Triton reaches that with wider addresses, which take registers."""
    from triton.runtime.jit import MockTensor

    tensor = MockTensor(dtype)
    tensor.ptr_range = lambda: 2**31
    return tensor


class Compiler:
    """Aligned pointers and strides of 1 change the registers a great deal, so it needs the launch's `arguments`."""

    def __init__(self, kernel: Any, gpu: str, arguments: Mapping[str, Any]) -> None:
        import triton

        if tuple(map(int, triton.__version__.split(".")[:2])) < OLDEST_TRITON:
            raise ImportError(f"regbudget.triton needs Triton 3.5 or later, and this is {triton.__version__}")
        from triton.backends.compiler import GPUTarget
        from triton.runtime.jit import MockTensor

        found = target(gpu)
        self._target = GPUTarget("hip", found.name, found.wave_size)
        self._heuristics: list[tuple[str, Any]] = []
        while not isinstance(kernel, triton.JITFunction):
            if not hasattr(kernel, "fn"):
                raise ValueError(f"{kernel!r} is no Triton kernel")
            self._heuristics += getattr(kernel, "values", {}).items()
            kernel = kernel.fn
        self._kernel = kernel
        tensors = {param.name for param in kernel.params if not param.is_constexpr}
        self._arguments = {
            name: MockTensor(value) if name in tensors and isinstance(value, triton.language.dtype) else value
            for name, value in arguments.items()
        }

    def compile(self, config: Any) -> Any:
        """Raises CannotBuild for a configuration that Triton refuses, and passes on an error in the arguments."""
        import triton
        from triton.compiler import ASTSource, make_backend
        from triton.errors import TritonError
        from triton.experimental.gluon._runtime import GluonASTSource
        from triton.runtime.jit import create_function_from_signature

        kernel = self._kernel
        arguments = {**self._arguments, **config.all_kwargs()}
        if config.pre_hook is not None:
            # As with the autotuner, it changes the arguments themselves, such as the block of a descriptor.
            config.pre_hook(dict(arguments))
        for name, heuristic in self._heuristics:
            arguments[name] = heuristic(arguments)
        arguments["debug"] = arguments.get("debug", kernel.debug) or triton.knobs.runtime.debug
        backend = make_backend(self._target)
        bound = create_function_from_signature(kernel.signature, kernel.params, backend)(**arguments)
        try:
            parsed, signature, constants, attributes = kernel._pack_args(backend, arguments, *bound)
            source = (GluonASTSource if kernel.is_gluon() else ASTSource)(kernel, signature, constants, attributes)
            return triton.compile(source, target=self._target, options=parsed.__dict__)
        except (TritonError, RuntimeError, ValueError, AssertionError) as error:
            raise CannotBuild(f"It cannot be built for {self._target.arch}: {error}") from error
