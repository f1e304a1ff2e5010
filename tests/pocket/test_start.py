"""What the game inside a browser loads before its first page."""

import subprocess
import sys

import pytest

from companion.ui import crash_report
from companion.ui.web.remedies import POCKET_LINKS, linked
from pocket import build
from tests.pocket.hosting import HAS_SNAPSHOT, from_snapshot, until
from tests.pocket.playing import begin, journal, write

_WITH_THE_SNAPSHOT = """async (words) => {
    const cache = await caches.open((await caches.keys()).find((n) => n.endsWith("snapshot")));
    const [key] = await cache.keys();
    const kept = await cache.match(key);
    const memory = new Uint8Array(await kept.arrayBuffer());
    %s
}"""
_HOLDS = _WITH_THE_SNAPSHOT % "return new TextDecoder('latin1').decode(memory).includes(words)"
_DAMAGE = _WITH_THE_SNAPSHOT % "memory[9e6] ^= 1; await cache.put(key, new Response(memory, kept))"


@pytest.mark.heavy
def test_starting_imports_no_library_that_comes_later_or_never():
    script = "import sys, companion.ui.web.pocket.serving as s; s.load_shared()"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=build.ROOT, text=True)
    later = {name for names in build.LATER_LIBRARIES.values() for name in names}
    assert not {*later, "PIL", "numpy", "cryptography", "rich", "typst"} & set(loaded.split())


@pytest.mark.heavy
def test_a_damaged_snapshot_is_made_again_and_holds_no_word_of_the_players(phone):
    page = begin(phone)
    assert from_snapshot(page)
    write(page, "The heron had my hat.")
    page.evaluate(_DAMAGE)
    phone.close()
    page = phone.open()
    assert not from_snapshot(page) and "The heron had my hat." in journal(page)
    until(page, HAS_SNAPSHOT)
    assert page.evaluate(_HOLDS, "There is no such game here.")
    assert not page.evaluate(_HOLDS, "The heron had my hat.")
    phone.close()
    assert from_snapshot(phone.open())


def test_a_crash_offers_its_report_by_a_link_and_names_no_path(home):
    said = crash_report.report(ValueError())
    assert str(home) in linked(said)
    assert 'href="/keeping/report"' in linked(said, POCKET_LINKS)
    assert str(home) not in linked(said, POCKET_LINKS)
