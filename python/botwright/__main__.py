"""The botwright command, within Python, so that it can play bots that are .py files."""

import io
import os
import signal
import sys
from ctypes import c_char_p, c_int, c_void_p

from . import _native, _policy_host


def main() -> None:
    os.environ["BOTWRIGHT_PYTHON"] = sys.executable  # for the jobs that it gives to a cluster
    # Games are forked, which a pool of threads would not survive; and each has just one core.
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # The command ends without telling Python.
    _policy_host.connect()
    words = [b"botwright", *map(os.fsencode, sys.argv[1:])]
    run = _native.function("botwright_main", None, c_int, c_void_p, c_char_p)
    run(len(words), (c_char_p * (len(words) + 1))(*words), os.fsencode(_native.HOME))


if __name__ == "__main__":
    main()
