"""A photograph of a drawing is shown before it is kept, with scripts off."""

import io

from benchmarks import photographs as made
from tests.web import scenes


def test_a_photograph_for_the_centre_is_seen_kept_and_taken_back(library, client, journals):
    game = scenes.stopped_at(library, "glyph.centre")
    number, scan = game.table.spell.number, io.BytesIO()
    made.sigil(made.page(300)).save(scan, "PNG")
    paper = client.get(next(link for link in client.get("/").parsed.links if "/paper" in link))
    refused = paper.send("file", [("moth.heic", b"\0\0\0\x18ftypheic" + bytes(20))])
    assert refused.status == 422 and "HEIC" in refused.text
    seen = paper.send("file", [("moth.png", scan.getvalue())])
    first = next(link for link in seen.parsed.links if "/images/" in link)
    assert 'class="scan"' in client.get(first).html and not (journals / "drawings").exists()
    assert seen.text.index("in the centre") < seen.text.index("by itself")
    seen.send("place", place="centre")
    game.refresh()
    spell = game.state.spell(number)
    assert spell.fate == "complete" and (journals / spell.drawing).is_file()
    page = client.get(f"/g/{game.id}/spells/{number}").send("earlier", earlier="")
    assert "is ours again" in page.text and spell.drawing in page.html
