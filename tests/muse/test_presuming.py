"""A written question presumes no more than the entry, its prompt and the lore show."""

import pytest

from companion.app.muse.muse_scene import scene_with
from companion.muse.questions import question_bank, situations
from companion.muse.questions.scene import Known
from companion.muse.text import model_prompts
from tests.support import grimoire

STOCK = ("What happened just afterwards", "who will try to stop you")
AHEAD = ("long can that go on", "come of that", "come of those words")


def pool(draft, *known, prompt=""):
    return question_bank.candidates(scene_with(prompt, draft, [(k, (k.name,)) for k in known]))


def angles(draft, *known, prompt=""):
    return {each.angle for each in pool(draft, *known, prompt=prompt)}


def asks(phrases, questions):
    return any(phrase in each.text for each in questions for phrase in phrases)


@pytest.mark.parametrize(
    ("situation", "prompt", "fact", "no_fact"),
    [
        ("death", "Who died?", "Osla died. She drowned.", "Nobody died. No one drowned."),
        ("death", "Who died?", "She died. He was killed.", "If she died, I might be killed."),
        ("betrayal", "A betrayal?", "Hob betrayed me.", "Hob would never betray me."),
        ("birth", "A birth?", "A baby, at last.", "No baby yet. I slept like an infant."),
    ],
)
def test_what_is_denied_or_supposed_is_not_taken_as_fact(situation, prompt, fact, no_fact):
    assert situation in angles(fact, prompt=prompt)
    assert situation not in angles(no_fact, prompt=prompt)


def test_a_supposed_moment_is_not_asked_about_but_one_that_is_hard_to_believe_is():
    assert "moment" not in angles("They would hang me if I lied to the judge.")
    assert "moment" not in angles("Do not say he is dead.")
    assert "moment" in angles("I cannot believe she died.")


def test_a_question_that_presumes_much_needs_firmer_evidence():
    def chance(name, draft):
        matches = situations.read("", draft, [draft], None, None).matches
        return next(each.chance for each in matches if each.situation.name == name)

    slight, grave = "A gift came, a present.", "The fire is dying, and the wasp drowned."
    assert chance("death", grave) >= chance("gift", slight)
    assert "gift" in angles(slight) and "death" not in angles(grave)


def test_death_as_a_caller_is_no_death_and_a_creditor_is_no_debtor():
    assert "death" not in angles("Who died? I asked. He drowned.", prompt="Death pays a visit.")
    found = angles("The bill is unpaid, and he owes me rent.", prompt="You are owed a debt.")
    assert "owed" in found and "debt" not in found


SWORN = "I swore to mend the weir. An oath is an oath, and I gave my word."
WEIR = Known("to mend the weir", "promise")


@pytest.mark.parametrize(
    ("prompt", "draft", "angle"),
    [
        ("You break your word.", SWORN, "word_broken"),
        ("You make a promise.", f"{SWORN} Today I broke my promise.", "word_broken"),
        ("You keep a promise.", SWORN, "word_kept"),
        ("You make a promise.", f"{SWORN} It is done, like I said I would.", "word_kept"),
        ("An old promise comes due.", SWORN, "word_due"),
    ],
)
def test_a_promise_that_has_ended_is_not_asked_about_as_open(prompt, draft, angle):
    found = angles(draft, WEIR, prompt=prompt)
    assert angle in found and not found & {"promise", "moment"}


@pytest.mark.parametrize(
    "more",
    ["", "I will not break my word.", "If I break my word, I drown.", "I must keep my word."],
)
def test_an_open_promise_is_still_asked_about(more):
    found = angles(f"{SWORN} {more}", WEIR, prompt="You make a promise.")
    assert {"promise", "moment"} <= found and not any(each.startswith("word_") for each in found)


def test_the_lore_shows_a_promise_to_be_kept_though_the_entry_has_other_words_for_it():
    kept = Known("to show Pim the ocean", "promise", "kept")
    found = angles("A vow is a vow. The boy saw the ocean.", kept, prompt="Write of a promise.")
    assert "promise_kept" in found and "promise" not in found


@pytest.mark.parametrize(
    "draft",
    [
        "Maud would have haggled.",
        "For one winter I was a seal.",
        "Like being the bell, long after the hand has gone home.",
        "The moon is lying in the river, pale and slow.",
        "Sayo, your sandals are still on the step.",
        '"Is she warm?" "She is only four." "And when did she last breathe?"',
    ],
)
def test_a_line_about_the_past_the_dead_or_an_image_is_not_asked_what_will_come_of_it(draft):
    questions = pool(draft, Known("Sayo", "person", "dead"))
    assert any(each.angle.endswith("_line") for each in questions)
    assert not asks(AHEAD, questions)


@pytest.mark.parametrize(
    ("fallback", "draft"),
    [
        ("comic", "In my defence, the two words differ by one accent."),
        ("contented", "Beans, mostly. Some reading. Nobody died. Good years."),
        ("lyrical", "Snow at dusk, like a long apology."),
        ("any_list", "Kettle.\nOne boot.\nMe.\nChimney."),
    ],
)
def test_a_joke_a_list_and_a_contented_or_lyrical_entry_have_fallbacks_of_their_own(
    fallback, draft, player, monkeypatch
):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")
    assert not asks(STOCK, pool(draft))
    grimoire("write", draft)
    asked = grimoire("muse", "ask", "--json").json["questions"]
    assert set(asked) & set(model_prompts.table("questions")[fallback]["questions"])


def test_neither_a_mourner_nor_one_who_is_not_happy_is_taken_for_contented():
    assert "contented" not in angles("I am not happy.")
    assert "contented" not in angles("Sayo and I were happy.", Known("Sayo", "person", "dead"))


def test_a_letter_to_a_stranger_presumes_no_meeting():
    assert asks(["face to face"], pool("Dear Hob, the weir is as you left it."))
    assert not asks(["face to face"], pool("To the next keeper, you will find jam in the horn."))


def test_a_letter_to_the_dead_presumes_no_answer():
    letter, hob = "Dear Hob, the weir is as you left it.", Known("Hob", "person", "dead")
    assert asks(["your reader"], pool(letter)) and not asks(["your reader"], pool(letter, hob))


def test_the_sign_off_of_a_letter_to_the_dead_is_not_quoted():
    letter = "Dear Hob,\n\nThe weir holds. I have mended the sluice.\n\nYour worst student,\nEdda"
    quoted = {each.subject for each in pool(letter, Known("Hob", "person", "dead"))}
    assert "I have mended the sluice" in quoted and not any("Edda" in each for each in quoted)


@pytest.mark.parametrize(
    ("fact", "no_fact"),
    [
        ("Owed the baker a crown.", "Owed to me: one ladder."),
        ("I had given up the farm.", "The tree I had given up for dead is in flower."),
    ],
)
def test_a_moment_is_not_found_in_words_that_mean_something_else(fact, no_fact):
    assert "moment" in angles(fact) and "moment" not in angles(no_fact)


def test_a_debtor_who_is_owed_one_thing_is_no_creditor():
    draft = "To the chandler, nine shillings. Owed to me: one ladder. Hob owes me for it."
    assert "owed" in angles(draft, prompt="You are owed a debt.")
    assert "owed" not in angles(draft, prompt="Take stock of what you owe.")
