"""Particular ways in which hidden text could get out, and what must stay public beside it."""

import shutil

import pytest

from companion import GamePlan, Library
from tests.journal.table import a_game, book, change, the_page, write
from tests.support import Player, grimoire

SECRET = "Zorvax the heron is my drowned sister."


def told():
    return book() + grimoire("recap").out


@pytest.mark.parametrize("hidden", [SECRET, "Zorvax the heron is my own drowned sister."])
def test_an_echo_is_taken_back_from_the_prompt_that_made_it(hidden):
    player = Player.begin(seed=3)
    write(player, f"I walked. =={SECRET}== Home.")
    while SECRET not in player.last["decision"]["prompt"]:
        write(player, "On.")
    write(player, "I answer about the ferry.")
    change(the_page(), f"=={SECRET}==", f"%%{hidden}%%")
    assert "Zorvax" not in told() and "I walked." in book() and "about the ferry" in book()
    assert the_page().name in grimoire("export", "-f", "md", "--json").json["warnings"][0]


def test_an_undone_wording_loses_what_the_next_one_hides():
    player = a_game(f"I met him. {SECRET}")
    while player.send({"undo": True})["decision"]["id"] != "entry":
        pass
    write(player, f"I met him. %%{SECRET}%%")
    assert "Zorvax" not in told() and "I met him." in book()


def test_an_old_copy_of_a_very_long_entry_loses_it_too():
    filler = "\n".join(f"Line {n} of the long night." for n in range(9000))
    a_game(f"{filler}\n{SECRET}\nThe end.")
    page = the_page()
    shutil.copy(page, page.with_name("Yen (conflicted copy).md"))
    change(page, SECRET, f"%%{SECRET.replace('my', 'my own')}%%")
    assert "Zorvax" not in told() and "Line 8999 of" in book()


@pytest.mark.parametrize(
    "texts",
    [
        [f"%%{SECRET}%% Stays. {SECRET}"],
        [f"%%{SECRET}%%", f"Stays. {SECRET.replace('drowned', 'lost')}"],
        [SECRET.replace("Zorvax", "%%Zorvax%%"), f"Stays. {SECRET.replace('my', 'truly my')}"],
        [f"{SECRET.replace('drowned', 'lost')} {SECRET.replace('Zorvax', '%%Zorvax%%')} Stays."],
        [f"Stays. {SECRET.replace('Zorvax', '%%Zorvax%%')}\n\n{SECRET.replace('my', 'truly my')}"],
    ],
)
def test_a_sentence_that_is_written_twice_and_hidden_once_is_hidden(texts):
    a_game(*texts)
    assert "Zorvax" not in told() and "Stays." in book()


def test_other_sentences_on_the_same_matter_stay_public():
    shown = "My sister fed the heron.", "Zorvax came at dusk."
    a_game(f"%%{SECRET}%%", *shown)
    assert all(each in book() for each in shown)
    assert grimoire("export", "-f", "md", "--json").json["warnings"] == []


@pytest.mark.parametrize("location", ["classic", "athanasia"])
def test_what_an_ancestor_hides_later_leaves_the_heirs_game(location):
    secrets = [f"Zorvax {did} the copper kettle." for did in ("buried", "mended", "painted")]
    a_game(" ".join(secrets), "The salt wind rattled every shutter in the narrow harbour street.")
    page = the_page()
    plan = GamePlan(seed=1, location=location, inherit=Library().open().id)
    heir = Library().new_game(plan).begin()

    def next_page():
        while not (words := heir.snapshot().words):
            heir.answer("On." if heir.decision.prose else heir.decision.default)
        return words

    words = next_page()
    taken = words.run(words.page.find(["Zorvax"]))
    heir.answer(taken)
    heir.answer("On.")
    assert "Zorvax" in book()

    change(page, " ".join(secrets), f"%%{' '.join(secrets)}%%")
    assert "zorvax" not in told().lower()
    oracles = " ".join(heir.oracle("words", seed).answer for seed in range(20))
    assert not {"zorvax", "copper", "kettle"} & {*oracles.split()}
    assert "Zorvax" not in repr(next_page()) and "salt wind" in next_page().page.text


def played_on(session, text_for, moves=260):
    for number in range(moves):
        if decision := session.decision:
            name = f"Pell{number}" if decision.id == "lore.name" else decision.default
            session.answer(text_for(decision) if decision.prose else name)


@pytest.mark.parametrize("said", ["It was her.", "“It was her.”", "Her."])
def test_however_short_a_quotation_is_it_is_taken_back(said):
    session = Library().new_game(GamePlan(seed=7, location="athanasia")).begin()
    played_on(session, lambda asked: said if asked.id == "spell.effect" else "Rain on the roof.")
    quoted = f"“{said.strip('“”')}”"
    assert quoted in book()
    for entry in session.entries():
        if entry.prose == said:
            session.write(f"%%{said}%%", entry)
    assert quoted not in told() and "Rain on the roof." in book()


def test_a_short_quotation_of_an_ancestor_is_taken_back():
    first, said = Library().new_game(GamePlan(seed=7, location="athanasia")).begin(), "Hut, his."
    for answer in (said, "the hut"):
        first.answer(answer)
    first.write("The salt wind rattled every shutter of the hut in the narrow street. " * 3)
    for seed in range(1, 40):
        plan = GamePlan(seed=seed, location="athanasia", inherit=first.id)
        heir = Library().new_game(plan).begin()
        played_on(heir, lambda _: "Rain on the roof.", 8)
        if any(said in entry.prompt for entry in heir.entries()):
            break
    assert said in book()
    change(next(e.path for e in first.entries() if e.prose), said, f"%%{said}%%")
    assert said not in told()
