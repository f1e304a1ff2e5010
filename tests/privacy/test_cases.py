"""Particular ways in which hidden text could get out, and what must stay public beside it."""

import re
import shutil
from datetime import date
from pathlib import Path

import pytest

from companion import GamePlan, Library
from companion.app.publishing.journal_html import prose_html
from companion.app.quoting.quotations import FIRST_PAGE
from tests.journal.table import a_game, book, change, the_page, write
from tests.support import Player, grimoire, pages

SECRET = "Zorvax the heron is my drowned sister."


def told():
    return book() + grimoire("recap").out


def withheld():
    return [each["reason"] for each in grimoire("withheld", "--json").json]


@pytest.mark.parametrize(
    "now",
    [f"%%{SECRET}%%", "%%Zorvax the heron is my own drowned sister.%%", "I said nothing.", ""],
)
def test_an_echo_goes_with_its_sentence_and_comes_back_with_it(now):
    player = Player.begin(seed=3)
    write(player, f"I walked. =={SECRET}== Home.")
    while SECRET not in player.last["decision"]["prompt"]:
        write(player, "On.")
    write(player, "I answer about the ferry.")
    before, whole = the_page().read_bytes(), book()
    assert (before.count(b"Zorvax"), whole.count(SECRET)) == (1, 2)
    change(the_page(), f"=={SECRET}==", now)
    assert "Zorvax" not in told() and "I walked." in book() and "about the ferry" in book()
    assert withheld() == ["quotation"]
    (warning,) = grimoire("export", "-f", "md", "--json").json["warnings"]
    assert "withheld in one place" in warning and the_page().name in grimoire("withheld").out
    assert "“”" not in book() and "…" not in book()
    the_page().write_bytes(before)
    assert (book(), withheld()) == (whole, [])


def test_an_undone_wording_loses_what_the_next_one_hides():
    player = a_game(f"I met him. {SECRET}")
    while player.send({"undo": True})["decision"]["id"] != "entry":
        pass
    write(player, f"I met him. %%{SECRET}%%")
    assert "Zorvax" not in told() and "I met him." in book()


@pytest.mark.heavy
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
        [f"%%{SECRET}%%", f"Stays. {SECRET.upper().replace('.', '!')}"],
        [f"Stays. I told her that {SECRET[:-1]}, and left.", f"%%{SECRET}%%"],
        [SECRET.replace("Zorvax", "%%Zorvax%%"), f"Stays. *{SECRET}*"],
        [f"Stays. {SECRET.replace('Zorvax', '%%Zorvax%%')}\n\n" + SECRET.replace(" my", "\nmy")],
        [f"I left %%{SECRET[:-1]}%% And so to bed.", f"Stays\n{SECRET[:-1]}\nand stays"],
    ],
)
def test_a_sentence_that_is_written_twice_and_hidden_once_is_hidden(texts):
    a_game(*texts)
    assert "zorvax" not in told().lower() and "Stays" in book()
    assert withheld() == ["repeated"]


def test_other_sentences_on_the_same_matter_stay_public():
    shown = (
        "Zorvax came at dusk.",
        SECRET.replace("drowned", "lost"),
        "Not yet.",
        "Up in the morning.",
    )
    a_game(f"%%{SECRET} Not yet.%% I woke %%in the morning%%.", *shown)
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
def test_a_reminder_is_on_no_page_and_goes_with_its_sentence_however_short(said):
    session = Library().new_game(GamePlan(seed=7, location="athanasia")).begin()
    quoted = f"“{said.strip('“”')}”"
    while quoted not in session.decision.prompt:
        played_on(session, lambda asked: said if asked.id == "spell.effect" else "Rain fell.", 1)
    session.answer("Rain fell.")
    assert not any(quoted in entry.prompt for entry in session.entries())
    session.undo()
    for entry in (entry for entry in session.entries() if entry.prose == said):
        session.write(f"%%{said}%%", entry)
    assert quoted not in session.decision.prompt + told() and "Rain fell." in book()


def test_a_reminder_of_an_ancestors_words_goes_when_they_are_hidden():
    first, said = Library().new_game(GamePlan(seed=7, location="athanasia")).begin(), "Hut, his."
    for answer in (said, "the hut"):
        first.answer(answer)
    first.write("The salt wind rattled every shutter of the hut in the narrow street. " * 3)
    plans = (GamePlan(seed=seed, location="athanasia", inherit=first.id) for seed in range(1, 40))
    for heir in (Library().new_game(plan).begin() for plan in plans):
        while heir.table.turn < 2 and said not in heir.decision.prompt:
            played_on(heir, lambda _: "Rain fell.", 1)
        if said in heir.decision.prompt:
            break
    assert said in heir.decision.prompt
    change(next(e.path for e in first.entries() if e.prose), said, f"%%{said}%%")
    assert said not in heir.decision.prompt and "the hut" in heir.decision.prompt


def test_a_rewording_that_is_gone_does_not_bring_the_old_wording_back(journals):
    session = Library(night=date(2026, 3, 1)).new_game(GamePlan(seed=3)).begin()
    session.write(f"I walked. {SECRET}")
    later = Library(night=date(2026, 3, 2)).open()
    later.write(f"I walked. %%{SECRET}%%", later.entries()[-1])
    later.page_file().unlink()
    assert "Zorvax" not in told() and withheld() == ["outdated"]
    later.write("I walked.", later.entries()[-1])
    assert "I walked." in book() and withheld() == []


def test_the_appendix_has_nothing_of_an_entry_with_private_text():
    player = a_game("Kind words.", f"I met him. {SECRET.replace('my', 'truly my')}")
    while player.send({"undo": True})["decision"]["id"] != "entry":
        pass
    write(player, f"I met him. %%{SECRET}%%")
    session = Library().open()
    session.write("Kinder words.", next(e for e in session.entries() if e.prose == "Kind words."))
    assert "Kind words." in book("--appendix") and "Zorvax" not in book("--appendix")


def test_taking_the_marks_off_makes_a_sentence_public_again():
    a_game(SECRET)
    session = Library().open()
    entry = next(entry for entry in session.entries() if entry.prose)
    session.write(f"%%{SECRET}%%", entry)
    assert "Zorvax" not in told()
    session.write(SECRET, entry)
    assert SECRET in book() and withheld() == []


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("*I loved %%her*%% once.", "<em>I loved</em>"),
        ("*I loved %%her%%* once.", "<em>I loved</em>"),
        ("%%**I%% loved her** once.", "<strong>loved her</strong>"),
        ("*A **b %%c** d*%% e.", "<em>A <strong>b</strong></em>"),
        ("==One. %%Two.==%% _%%Three%%_ Four.", "<mark>One.</mark>"),
    ],
)
def test_hiding_an_end_of_emphasis_leaves_no_signs(typed, printed):
    a_game(typed)
    grimoire("export", "-o", "book.html")
    journal = Path("book.html").read_text(encoding="utf-8").partition("</style>")[2]
    assert printed in re.sub(r'<span class="[\w -]+">(\w)</span>', r"\1", journal)
    assert not re.search(r"[*_]|==", re.sub("<[^>]*>", "", journal))
    assert not re.search(r"[*_]|==", prose_html(typed, str))


@pytest.mark.parametrize(
    "question",
    ["“Zorvax the heron is my drowned sister”: Who knows?", "What does Zorvax want of you?"],
)
@pytest.mark.parametrize("now", [f"%%{SECRET}%%", ""])
def test_a_question_of_the_muses_goes_with_the_words_that_it_uses(question, now):
    a_game(f"I walked. {SECRET}\n\n*Muse: {question}*\n\nNobody.\n\n*Muse: What came next?*")
    assert question in book()
    change(the_page(), SECRET, now)
    assert "Zorvax" not in told() and "Nobody." in book() and "What came next?" in book()
    assert withheld() == ["muse"]


def test_the_last_prompt_has_a_wording_without_the_first_words():
    player = a_game(SECRET, "Later.")
    player.play(until="action")
    player.send("retire")
    player.play(answer=lambda shown: "The end.")
    assert book().count(SECRET) == 2
    change(the_page(), SECRET, "")
    assert "Zorvax" not in told() and FIRST_PAGE in book()


def test_a_rival_quotes_a_boast_by_a_link_and_does_without_it(journals):
    session = Library().new_game(GamePlan(seed=3, location="athanasia")).begin()
    while session.decision.id != "action":
        played_on(session, lambda _: "Rain fell.", 1)
    session.answer("bluff")
    while "Zorvax" not in " ".join(entry.prompt for entry in session.entries()):
        asked = session.decision
        session.answer(asked.default + ": I pickled Zorvax alive" * (asked.id == "bluff.move"))
    assert not re.search("(?m)^>.*Zorvax", pages(journals))
    before = [entry.prompt.count("\n\n") for entry in session.entries()]
    the_page().write_text(pages(journals).replace("Zorvax", "him"), encoding="utf-8")
    assert [entry.prompt.count("\n\n") for entry in session.entries()] == before
    assert "Zorvax" not in told() and "⟦" not in book() and "quotation" in withheld()
