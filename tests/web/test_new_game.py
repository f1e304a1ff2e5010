"""The form for a new game: what stays when the rest is rolled again, and forms that are wrong."""

import re

import pytest

from companion import GamePlan
from companion.app.play.wizard_maker import lines_of
from companion.ui.web.pages import ROUTES

NAMED = {"name": "Ysolde", "hearts.name": "Pell", "spades.fragment": "She sold my shadow."}
WITH_THEM = ("pronouns", "hearts.pronouns", "hearts.fragment", "spades.name", "spades.pronouns")


def test_whoever_was_named_stays_whole_at_another_place_or_roll(client):
    page = client.get("/new")
    own = NAMED | {"clubs.value": "Love"}
    wanted = own | {key: page.value(key) for key in WITH_THEM}
    others = set()
    for change in ({"go": "farness"} | own, {"go": ""}, {"do": "roll"}, {"go": "athanasia"}):
        page = page.send("/new", **change)
        assert {key: page.value(key) for key in wanted} == wanted
        assert "Love" not in [page.value(f"{s}.value") for s in ("hearts", "diamonds", "spades")]
        others.add(page.value("diamonds.name"))
    assert len(others) > 1
    again = client.get("/new")  # the page's script puts back what was typed
    assert [again.value(key) for key in WITH_THEM] == [wanted[key] for key in WITH_THEM]


def test_the_same_holds_in_a_terminal(library):
    maker = library.new_game(GamePlan(seed=1)).wizard()
    for key, text in NAMED.items():
        maker.edit(key, text)
    wanted = {key: lines_of(maker.sheet)[key] for key in (*NAMED, *WITH_THEM)}
    goal = maker.sheet.wizard.goal
    moved = library.new_game(GamePlan(seed=2, location="farness")).wizard(after=maker)
    for _ in range(5):
        assert wanted.items() <= lines_of(moved.sheet).items() and moved.sheet.wizard.goal != goal
        moved.roll_again()


def test_a_form_that_lacks_its_fields_gets_a_sentence(client):
    page = client.post("/new", {"rules": "nonesuch", "name": "Ansa"})
    assert page.status == 422 and "not on offer" in page.text and page.value("name") == "Ansa"
    assert "cannot be empty" in client.post("/new", {"name": " "}).text


@pytest.mark.parametrize("number", ["9" * 9000, "0x" + "f" * 9000], ids=["decimal", "hexadecimal"])
def test_a_pack_with_an_endless_number_gets_a_sentence(client, number):
    page = client.post("/shelf/packs", {"name": "n"}, [("research.toml", f"a={number}".encode())])
    assert page.status == 422 and "thousands of digits" in page.text


@pytest.mark.heavy
@pytest.mark.parametrize("value", [None, "nonesuch", "9" * 9000], ids=["none", "word", "number"])
def test_no_form_crashes_whatever_its_fields_hold(client, game, value):
    """The client itself fails on a 500, and its fixture on a crash report."""
    addresses = {
        (method, re.sub(r"{.*?}", part, route.path.replace("{game}", game.id)))
        for route in ROUTES
        for method in route.methods - {"HEAD"}
        for part in ("1", value or "duel")
    }
    pages = [client.get(path) for method, path in sorted(addresses) if method == "GET"]
    forms = {
        f["action"]: f["names"] - {None} for p in pages if "<form" in p.html for f in p.parsed.forms
    }
    names = set().union(*forms.values())
    for path in sorted(path for method, path in addresses if method == "POST"):
        fields = dict.fromkeys(forms.get(path, names) - {"once"}, value) if value else {}
        assert client.post(path, fields).status < 500
