"""The program as it is installed, away from the checkout."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.web.serving import Server

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A wheel, made by way of the sdist from a checkout in which someone has been playing."""
    source = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    (source / ".gitignore").unlink()
    (source / "journals" / "2026-12-25-mine.md").write_text("Not for publication.")
    run(sys.executable, "-m", "build", source)
    return source / "dist"


def test_the_sdist_holds_no_journal_but_the_example(built):
    with tarfile.open(next(built.glob("*.tar.gz"))) as sdist:
        journals = [name for name in sdist.getnames() if name.split("/")[1:2] == ["journals"]]
    assert journals and all("/journals/example/" in name for name in journals)


def test_the_wheel_plays_a_whole_game_and_exports_it(built, tmp_path):
    programs = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "-c", ROOT / "constraints.txt", next(built.glob("*.whl")))
    grimoire = programs / "grimoire"

    run(grimoire, "new", "--quick", "--seed", 3)
    with subprocess.Popen([grimoire, "--json"], stdin=-1, stdout=-1, text=True) as game:
        while decision := (line := json.loads(game.stdout.readline()))["decision"]:
            assert line["error"] is None
            answer = "Written far from home." if "draft" in decision else decision["default"]
            print(json.dumps({"answer": answer}), file=game.stdin, flush=True)
    assert game.returncode == 0 and line["table"]["ending"]

    for kind in ("pdf", "epub", "html", "md"):
        run(grimoire, "export", "--format", kind, "-o", f"book.{kind}")
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
    assert "Written far from home." in (tmp_path / "book.html").read_text(encoding="utf-8")
    assert "[House]" in run(grimoire, "rules", "interludes")
    assert "muse" in run(grimoire, "muse", "ask").lower()
    assert '"decision"' in run(grimoire, "duel", "--json", input="")
    run(programs / "python", "-c", "import companion.ui.screen.app")

    with Server(command=[str(grimoire)]) as server:
        client = server.client()
        opening = client.get("/new").send("/new")
        assert "Something to remember" in opening.send(text="Served far from home.").text
        files = [link for link in opening.parsed.links if link.startswith(("/static", "/images"))]
        assert {link.rpartition(".")[2] for link in files} >= {"css", "js", "ttf", "svg"}
        assert {client.get(link).status for link in (*files, "/rules")} == {200}
