"""Every benchmark, one after another: `make bench`. Run it on a machine that is otherwise idle."""

import subprocess
import sys

NAMES = (
    *("peer", "growth", "books", "simulate", "rivals", "press", "drawing", "screen", "web"),
    *("log", "kills", "backup", "muse", "noticing", "pocket"),
)

if __name__ == "__main__":
    failed = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    sys.exit(f"These did not run to their end: {', '.join(failed)}" if failed else 0)
