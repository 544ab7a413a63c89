"""The `tagalong` command. It is outside the package, whose libraries it need not load."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, which the program would inherit.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "tagalong", "bin", "tagalong")
    os.execv(program, sys.argv)
