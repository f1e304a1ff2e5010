"""Timing a whole command."""

import subprocess
import sys
from collections.abc import Sequence
from typing import IO, NamedTuple

GRIMOIRE = (sys.executable, "-m", "companion")

# A child's peak of memory starts at its parent's, so a small process stands between.
_METER = """
import os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
if sys.platform == "win32":
    status, peak = child.wait(), float("nan")
else:
    _, ended, usage = os.wait4(child.pid, 0)
    status = child.returncode = os.waitstatus_to_exitcode(ended)
    peak = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - began, peak, status)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: Sequence[object], typed: str | IO[bytes] = "", status: int = 0) -> Cost:
    """Wall time from start to exit, and the peak of memory where the system tells it."""
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    fed = {"input": typed.encode()} if isinstance(typed, str) else {"stdin": typed}
    told = subprocess.run(meter, capture_output=True, check=True, **fed)
    seconds, peak, ended = told.stdout.split()
    if int(ended) != status:
        raise SystemExit(f"{command} ended with status {int(ended)}")
    return Cost(float(seconds), float(peak))
