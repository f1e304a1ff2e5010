"""A name is known by those of its words that still stand; what was typed is changed everywhere."""

import re

import pytest

from companion import GamePlan, Library, LoreChange, Refusal
from companion.app.story import noticing
from companion.base.name_words import shortened_name
from tests.journal.table import book, change, the_page
from tests.support import grimoire


def named_after(entry, name):
    """A game whose second prompt asked for a person."""
    session = Library().new_game(GamePlan(seed=7, location="farness", rules="gentle")).begin()
    for answer in ("I sleep in the loft.", "", entry, name):
        session.answer(answer)
    return session


def play_until(session, wanted, text="It was windy."):
    """Until a prompt with these words has been answered."""
    while not any(wanted in entry.prompt for entry in session.entries()):
        asked = session.decision
        session.answer(text if asked.prose else "" if asked.id == "lore.name" else asked.default)
    return next(entry for entry in session.entries() if wanted in entry.prompt)


def prompt_of(session, entry):
    return next(each.prompt for each in session.public_entries() if each.id == entry.id)


def lore_names():
    return [card["name"] for card in grimoire("lore", "--json").json]


@pytest.mark.parametrize(
    ("entry", "name", "elsewhere", "known"),
    [
        ("Hob Tarry is eighty.", "Hob Tarry", "Hob came by. I must not tarry.", "Hob"),
        ("Hob Tarry is eighty.", "Old Hob Tarry", "That is Hob's net.", "Old Hob"),
        ("Hob Tarry is eighty.", "Hob Tarry", "Nobody came.", None),
        ("Mrs Oddie is eighty.", "Mrs Oddie", "Mrs Pell came by.", None),
        ("Я сплю у Марфы.", "Марфа", "Я писал Марфе.", "Марфа"),
        ("Я сплю у Анны.", "Анна", "Дождь.", None),
        ("Asun Helsingissä.", "Helsinki", "Sataa.", None),
        ("我住在玛莎家里。", "玛莎", "下雨了。", None),
        ("Zoë has the key.", "Zoe", "Rain.", None),
        ("Mara has the key.", "Mara", "Mary and Mark came in March.", None),
        ("It is the attic where Zenobia died.", "Zenobia's attic", "The attic leaks.", "the attic"),
        ("An old man has the key.", "Pell", "Rain.", "Pell"),
    ],
)
@pytest.mark.parametrize("now", ["%%{}%%", "Gone."])
def test_a_name_is_known_by_its_words_that_stand(entry, name, elsewhere, known, now):
    named_after(entry, name).write(elsewhere)
    assert lore_names() == [name]
    before = the_page().read_bytes()
    change(the_page(), entry, now.format(entry))
    assert lore_names() == ([known] if known else [])
    the_page().write_bytes(before)
    assert lore_names() == [name]


@pytest.mark.parametrize(
    ("name", "gone", "left"),
    [
        ("the Well of Sorrows", "Sorrows", "the Well"),
        ("the Well of Sorrows", "Well", "Sorrows"),
        ("the Keeper of the Keys", "Keeper", "the Keys"),
        ("the crooked stair", "stair", ""),
        ("the crooked stair", "crooked", "the stair"),
        ("la Quillmoor", "Quillmoor", ""),
        ("Pell's boat", "boat", "Pell"),
    ],
)
def test_what_is_left_of_a_name_still_reads_as_one(name, gone, left):
    assert shortened_name(name, [gone]) == left


def test_old_prompts_say_what_is_left_of_a_name_or_someone():
    session = named_after("Hob Tarry is eighty.", "Hob Tarry")
    asked = play_until(session, "Hob Tarry", "Hob came by.")
    change(the_page(), "Hob Tarry is eighty.", "He is eighty.")
    assert prompt_of(session, asked) == asked.prompt.replace("Hob Tarry", "Hob")
    session.change_lore(LoreChange("pin", "Hob"))
    the_page().write_text(the_page().read_text("utf-8").replace("Hob came", "He came"), "utf-8")
    assert prompt_of(session, asked).lower() == asked.prompt.lower().replace("hob tarry", "someone")
    assert "Hob" not in book() + grimoire("recap").out + grimoire("status", "--json").out


def test_a_hidden_name_is_not_taken_out_of_lines_that_never_used_it():
    session = named_after("It was the keeper.", "the keeper")
    play_until(session, "the keeper")
    session.change_lore(LoreChange("retire", "the keeper"))
    count = len(session.entries())
    while not (ours := [e for e in session.entries()[count + 2 :] if "keeper" in e.prompt]):
        session.answer("Wind." if session.decision.prose else session.decision.default or "")
    change(the_page(), "It was the keeper.", "%%It was the keeper.%%")
    assert prompt_of(session, ours[0]) == ours[0].prompt


def test_lore_added_by_hand_is_public_and_an_accepted_offer_is_not():
    session = named_after("An old man.", "")
    while session.decision.id != "action":
        session.answer("Wind." if session.decision.prose else "")
    session.write(said := "I met Zebedee Crake. He had a boat called Puffin.")
    offer = next(each for each in noticing.offers(session) if each.change.name == "Zebedee Crake")
    session.change_lore(offer.change)
    session.change_lore(LoreChange("add", "Puffin", "thing"))
    change(the_page(), said, "I met nobody.")
    assert lore_names() == ["Puffin"]
    session.change_lore(LoreChange("add", "Zebedee Crake", "person"))
    assert lore_names() == ["Puffin", "Zebedee Crake"]


def test_a_name_that_stands_only_in_private_text_is_refused():
    with pytest.raises(Refusal, match="only in private text"):
        named_after("It is %%Zorvax%%.", "Zorvax")


def test_a_promise_is_whole_or_gone():
    session = named_after("An old man.", "")
    session.write(said := "I swore to row Ansa home.")
    session.write("Ansa is home. I can row.")
    entry = session.entries()[-2].id
    session.change_lore(LoreChange("add", "swore to row Ansa home", "promise", entry))
    change(the_page(), said, f"%%{said}%%")
    assert lore_names() == []


def test_renaming_lore_changes_old_prompts_and_the_one_on_the_table():
    session = named_after("An old man.", "Zorvax")
    play_until(session, "Zorvax")
    session.undo()
    session.change_lore(LoreChange("rename", "Zorvax", "Old Zorvax"))
    assert "Old Zorvax" in session.decision.prompt and "Old Old" not in session.decision.prompt
    session.answer("Wind.")
    session.change_lore(LoreChange("rename", "Old Zorvax", "Pell"))
    assert "Zorvax" not in book() and "Pell" in session.entries()[-1].prompt


def test_amending_a_name_or_the_goal_changes_it_everywhere():
    session = named_after("An old man.", "")
    session.amend("goal", "to find Zorvax")
    session.amend("hearts.name", "Zenobia")
    play_until(session, "Zenobia")
    assert grimoire("amend", "goal", "to find the ferry").code == 0
    for name in ("Ash", "Ash Vale"):
        assert grimoire("amend", "hearts.name", name).code == 0
    told = book() + grimoire("recap").out + grimoire("share").out
    assert "Zorvax" not in told and "Zenobia" not in told and "Vale Vale" not in told
    prompts = " ".join(entry.prompt for entry in Library().open().public_entries())
    assert "to find the ferry" in told and "Ash Vale" in prompts


def test_a_friend_hidden_in_the_opening_entry_is_someone_in_the_prompts():
    session = named_after("An old man.", "")
    name = session.table.slots["H"].name
    asked = play_until(session, name)
    change(the_page(), f"A friend, {name}", f"A friend, %%{name}%%")
    assert name not in book() and "a friend" in prompt_of(session, asked).lower()


def test_hiding_the_cast_and_the_goal_leaves_no_empty_place():
    session = named_after("An old man.", "")
    name, goal = session.table.slots["H"].name, session.table.wizard.goal
    change(the_page(), f"A friend, {name}", f"A friend, %%{name}%%")
    change(the_page(), f"The goal: {goal}", f"The goal: %%{goal}%%")
    told = book() + grimoire("recap").out
    assert "**Someone**" in told and not re.search(r"(?im)\*{4}|goal: *$|^ *, a friend", told)
    assert "leave nothing" in grimoire("amend", "clubs.name", "%%Pell%%").err


def test_a_rename_says_both_names():
    named_after("An old man.", "Pell")
    assert grimoire("lore", "rename", "Pell", "Rue").out.strip() == "Pell is now Rue."


def test_a_sentence_that_has_lost_a_part_is_printed_and_never_quoted():
    session = named_after("I kept %%Anselm%%'s whistle for Pell. Pell is old.", "Pell")
    assert session.lore()[0].sentence == "Pell is old."
    assert "whistle" not in grimoire("recap").out and book().count("whistle") == 1


@pytest.mark.parametrize("which", ["finished", "duelling"])
def test_a_spells_name_is_hidden_in_its_heading(which):
    session = Library().new_game(GamePlan(seed=7, location="farness", rules="gentle")).begin()
    names = {"spell.name": "the Zorvax Knot", "lore.name": ""}
    new_spells = iter(["Zenobia's Tax"])
    while not (session.table.duel_spells and session.decision.id == "action"):
        asked = session.decision
        ids = [option.id for option in asked.options if option.enabled]
        answer = "duel" if "duel" in ids and session.table.completed else asked.default
        if asked.id == "duel.spell":
            known = [id for id in ids if "Zorvax" in repr(asked.options[ids.index(id)])]
            answer = next(iter(known), "new")
        if asked.id == "duel.name":
            answer = next(new_spells, "")
        session.answer("It glows." if asked.prose else names.get(asked.id, answer))
    name = names["spell.name"] if which == "finished" else "Zenobia's Tax"
    page = the_page().read_text(encoding="utf-8")
    the_page().write_text(re.sub(f"(?mi)^## ({name})$", r"## %%\1%%", page, count=1), "utf-8")
    told = book() + grimoire("recap").out
    assert name.removeprefix("the ") not in told and not re.search("(?i)your a spell|:  [(]", told)
