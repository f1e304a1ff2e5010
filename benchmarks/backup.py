"""Back up and restore ten years of pages, with pictures: `python -m benchmarks.backup [YEARS]`.

The pages are made by playing real games to their ends, four entries a night. The pictures are
random bytes, which no more compress than a JPEG does. Each figure is of a whole command.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import GRIMOIRE, cost
from benchmarks.peer import A_NIGHT, Years
from companion import Library

PICTURES, PICTURE_BYTES = 250, 2_000_000
TARGET = 300  # MB of memory


def use_device(place: Path) -> Path:
    os.environ |= {"GRIMOIRE_HOME": str(place), "GRIMOIRE_JOURNALS": str(place / "journals")}
    return place / "journals"


def measured(what: str, *arguments: object) -> float:
    before = os.times()
    seconds, megabytes = cost([*GRIMOIRE, *arguments])
    after = os.times()
    busy = sum(after[2:4]) - sum(before[2:4])
    print(f"{what}: {seconds:.1f} s ({busy:.1f} s of processor), {megabytes:.0f} MB", flush=True)
    return megabytes


def same_files(ours: Path, theirs: Path) -> bool:
    files = (path for path in ours.rglob("*") if path.is_file() and ".history" not in path.parts)
    return all(
        path.read_bytes() == (theirs / path.relative_to(ours)).read_bytes() for path in files
    )


def main(root: Path, years: float) -> None:
    journals = use_device(root / "desk")
    writing = Years(root / "desk")
    (root / "desk").mkdir()
    writing.write(until=round(years * 365) * A_NIGHT)
    (journals / "pictures").mkdir(exist_ok=True)
    for number in range(PICTURES):
        (journals / "pictures" / f"{number}.jpg").write_bytes(os.urandom(PICTURE_BYTES))
    print(
        f"{writing.count:,} entries in {len(Library().game_ids())} games, and "
        f"{PICTURES * PICTURE_BYTES // 10**6} MB of pictures",
        flush=True,
    )
    plain, locked = root / "backup.zip", root / "backup.zip.age"
    os.environ["GRIMOIRE_PASSPHRASE"] = "a heron owed me money"
    peaks = [measured("backup", "backup", "-o", plain)]
    Library().backup_status()
    writing.write(until=writing.count + A_NIGHT)
    began, words = time.perf_counter(), Library().backup_status().words
    print(f"counting the {words} words in no backup: {time.perf_counter() - began:.2f} s")
    peaks.append(measured("backup, encrypted, a night later", "backup", "--encrypt", "-o", locked))
    restored = use_device(root / "phone")
    peaks.append(measured("restore to an empty folder", "restore", plain, "--yes"))
    peaks.append(measured("restore, encrypted, of that night", "restore", locked, "--yes"))
    if not same_files(journals, restored):
        raise SystemExit("The restored folder differs from the one that was backed up")
    print(f"most memory: {max(peaks):.0f} MB (target: under {TARGET})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), float(sys.argv[1]) if sys.argv[1:] else 10)
