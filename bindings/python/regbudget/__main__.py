"""The regbudget command, for `python -m regbudget` and for the script that pip installs."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # Python handles signals only between its own steps, so Ctrl-C would wait for the whole run.
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    return _core.run_command([b"regbudget", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
