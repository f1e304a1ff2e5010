"""Have release 1.1 write journals for the property test to go on with.

    python -m tests.privacy.released CHECKOUT ARCHIVE FIRST LAST

CHECKOUT holds that release. The archive gets a journals folder, a home and the writer's memory for
each seed. `tests/formats/2/private.tar.xz` was made so, with seeds 0 to 4.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

# Mostly play, so that many prompts quote. That release mends a conflict by its own rules.
WEIGHTS = {"answer": 50, "brunch": 3, "inherit": 1, "conflict": 0, "kill_an_export": 0}
UNHARMED = ("delete_a_sentence", "delete_what_is_hidden", "delete_an_entry", "delete_a_page")
STEPS = 50
# The program is the release's, and the writer is ours.
_WRITE = """
import sys
sys.path.insert(0, {release!r})
import companion
assert companion.__file__.startswith({release!r})
sys.path[0] = {ours!r}
from tests.privacy.released import write
write({seed})
"""


def write(seed):
    """In a process that imports the release, and in an empty folder."""
    from tests.privacy.writer import Writer

    os.fsync = lambda handle: None
    writer = Writer(seed)
    for _ in range(STEPS):
        writer.step(**WEIGHTS, **dict.fromkeys(UNHARMED, 0), move_a_page_away=0)
    Path("shown.json").write_text(json.dumps(writer.to_keep()), encoding="utf-8")


def files_of(seed, checkout):
    """What a writer with this seed leaves, by its path. None of it names a real place."""
    run = _WRITE.format(release=str(checkout), ours=str(Path(__file__).parents[2]), seed=seed)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "home").mkdir()
        if home := os.environ.get("GRIMOIRE_HOME"):
            (work / "home" / "cache").symlink_to(Path(home, "cache").absolute())
        places = {"GRIMOIRE_HOME": f"{work}/home", "GRIMOIRE_JOURNALS": f"{work}/journals"}
        subprocess.run([sys.executable, "-c", run], cwd=work, env=os.environ | places, check=True)
        return {
            path.relative_to(work).as_posix(): path.read_bytes().replace(os.fsencode(work), b".")
            for path in sorted(work.rglob("*"))
            if path.is_file()
            and path.name not in ("home", "last-journals.txt")
            and not {"cache", "locks"} & {*path.parts}
        }


def main(checkout, archive, first, last):
    with tarfile.open(archive, "w:xz", preset=9) as out:
        for seed in range(int(first), int(last) + 1):
            for path, data in files_of(seed, Path(checkout).resolve()).items():
                member = tarfile.TarInfo(f"{seed}/{path}")
                member.size = len(data)
                out.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
