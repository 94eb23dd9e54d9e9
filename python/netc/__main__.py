"""The `netc` command, which is the program that is installed beside the library."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program
    os.execv(os.path.join(os.path.dirname(__file__), "lib", "netc"), ["netc", *sys.argv[1:]])


if __name__ == "__main__":
    main()
