"""A later release of the site, built from a copy of the source that has been changed."""

import gzip
import shutil
import subprocess
import sys
from pathlib import Path

from pocket import build

WANTED = "wanted/NotoEmoji/font.0"  # a part that comes only when wanted, which also changes
# A file, a text in it, and what that becomes.
_CHANGES = (
    ("companion/__init__.py", '__version__ = "', '__version__ = "9'),
    (
        "companion/ui/web/pocket/keeping.py",
        "    has_games = ",
        '    visit.tell("Later Python")\n    has_games = ',
    ),
    ("companion/ui/web/templates/keeping.html", "Keep your journal safe", "Guard your journal"),
    ("pocket/scripts/shell.js", "let stopped", "window.isLater = true;\nlet stopped"),
)


def make(folder):
    """Gives the site's folder. What comes from a registry is taken from this build."""
    source, site = folder / "source", folder / "site"
    left_out = shutil.ignore_patterns("__pycache__", "node_modules", "pictures")
    for name in ("companion", "prompts", "corpora", "docs", "pocket", "dist/libraries"):
        shutil.copytree(build.ROOT / name, source / name, ignore=left_out)
    (source / "pocket" / "node_modules").symlink_to(build.NPM)
    for name, old, new in _CHANGES:
        text = (source / name).read_text("utf-8")
        assert old in text, name
        (source / name).write_text(text.replace(old, new), "utf-8")
    shutil.copytree(build.ROOT / "dist" / "site", site)
    script = shutil.copy(__file__, source)  # run from there, it imports the changed source
    subprocess.run([sys.executable, script, site], check=True)
    return site


def _published(site):
    files = {}
    for path in filter(Path.is_file, site.rglob("*")):
        name, data = path.relative_to(site).as_posix(), path.read_bytes()
        files[name.removesuffix(".packed")] = gzip.decompress(data) if ".packed" in name else data
    del files["index.html"], files["service_worker.js"]
    return files


if __name__ == "__main__":
    published = _published(Path(sys.argv[1]))
    published[WANTED] += b"\0"
    build.publish(published | build.from_source(), Path(sys.argv[1]))
