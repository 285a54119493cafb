"""Runs Triton's LLVM once, as a program: `_triton_codegen.py LIBRARY FUNCTION ARGUMENTS OUTPUT`.

That LLVM takes its settings from the environment and from global options, and it ends its process on an error. So it
must not run in the user's. Only its library is loaded, which takes a tenth of the time of importing Triton.
"""

import importlib.machinery
import importlib.util
import json
import sys
from pathlib import Path


def main(library: str, function: str, arguments: str, output: str) -> None:
    loader = importlib.machinery.ExtensionFileLoader("libtriton", library)
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec("libtriton", loader, origin=library))
    loader.exec_module(module)
    module.llvm.init_targets()
    Path(output).write_text(getattr(module.llvm, function)(*json.loads(Path(arguments).read_text("utf-8"))), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
