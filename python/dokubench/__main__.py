"""The `dokubench` program."""

import os
import shutil
import signal
import sys
import sysconfig

from . import _native


def main() -> int:
    # The program handles Ctrl-C itself, and Python would then raise it a second time.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.program(launcher(), sys.argv[1:])


def launcher() -> str:
    """The script by which the program can start itself as a worker."""
    if os.path.basename(sys.argv[0]) == "dokubench":
        return os.path.abspath(sys.argv[0])
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    return shutil.which("dokubench", path=os.pathsep.join(folders)) or "dokubench"


if __name__ == "__main__":
    sys.exit(main())
