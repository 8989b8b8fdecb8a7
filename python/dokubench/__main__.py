"""The `dokubench` program."""

import signal
import sys

from . import _native


def main() -> int:
    # The program handles Ctrl-C itself, and Python would then raise it a second time.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.program(["dokubench", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
