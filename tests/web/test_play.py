"""How the page of play puts a decision: a Quest's short way, echoes, odds and pictures."""

import random
import re
from dataclasses import replace

import pytest

from companion import GamePlan
from companion.app.play.new_game import store
from companion.app.writing.editor_drafts import digest
from companion.rules import games
from companion.rules.engine import cards
from companion.rules.grimoire.step import Step
from companion.ui.web import attached
from tests.web import scenes

SWAPPED = {"Prefer": "return=representation"}


def asked(page):
    return re.search(r'data-decision="(.*?)"', page.html)[1]


def offered(page):
    buttons = (given for _, given in page.parsed.tags if given.get("name") == "answer")
    return [given["value"] for given in buttons if "disabled" not in given]


def test_a_script_is_given_the_next_page_in_one_trip(client, game):
    page, client.headers = client.get("/"), SWAPPED
    for _ in range(2):  # the second is a retry
        moved = page.send(text="Once.", follow=False)
        game.refresh()
        assert (moved.status, moved.headers["Content-Location"]) == (200, f"/g/{game.id}")
        assert moved.value("head") == game.head and "The grimoire of" in moved.text
    assert [entry.prose for entry in game.entries() if entry.prose] == ["Once."]
    refused = moved.send(answer="fly", follow=False)
    assert refused.status == 422 and "Content-Location" not in refused.headers


def test_a_page_that_sets_a_cookie_still_redirects(client):
    page, client.headers = client.get("/settings"), SWAPPED
    assert page.send("light", light="night", follow=False).status == 303
    assert client.cookies["grimoire-theme"] == "night"


def test_a_first_page_names_all_its_styles_and_scripts_at_once(client):
    files = {link.rpartition("/")[2]: link for link in client.get("/").parsed.links}
    assert [name for name in files if name.endswith(".css")] == ["styles.css", "night.css"]
    assert all(rule in client.get(files["styles.css"]).html for rule in (".editor", ".pad"))
    for script in (name for name in files if name.endswith(".js")):
        assert set(re.findall(r'from "\./(.*?)"', client.get(files[script]).html)) <= set(files)


def test_a_quest_takes_two_screens_and_makes_the_same_moves(client, library):
    twin, session = (library.new_game(GamePlan(seed=3)).begin() for _ in range(2))
    where = client.get(f"/g/{session.id}").send(answer="quest")
    assert (asked(where), offered(where)) == ("quest.source", ["draw"])
    assert "You set out for the Jack of Spades" in where.text and "Quest: −1 Coin" in where.text
    back = where.send(do="undo")
    assert asked(back) == "action"
    hand = back.send(answer="quest").send(answer="draw")
    card = offered(hand)[0]
    after = hand.send(answer=card)
    for answer in ("quest", "JS", "draw", card, "add"):
        twin.answer(answer)
    session.refresh()
    assert session.state == twin.state and asked(after) == twin.decision.id
    assert "You draw" in after.text and "joins the Jack of Spades" in after.text


def test_a_quest_asks_before_a_card_breaks_a_spell_and_can_take_none(client, library):
    session = scenes.stopped_at(library, "quest.card")
    fits, *_, breaks = (option.id for option in session.decision.options)
    asking = client.get("/").send(answer=breaks)
    assert asked(asking) == "quest.add" and "the spell fails" in asking.text
    hand, needs = asking.send(do="undo"), session.table.spells[0].needs
    assert "Take no card" in hand.text and asked(hand.send(none=fits)) != "quest.add"
    session.refresh()
    assert session.table.spells[0].needs == needs


def test_undo_after_a_quests_card_goes_back_to_the_choice_of_card(client, library):
    fits = scenes.stopped_at(library, "quest.card").decision.options[0].id
    assert asked(client.get("/").send(answer=fits).send(do="undo")) == "quest.card"


def test_a_quest_asks_which_of_two_spells(client, library):
    session = scenes.crowded(library)
    assert len(offered(client.get(f"/g/{session.id}").send(answer="quest"))) == 12


def test_the_stops_of_a_quest_are_its_only_row_of_cards(client, library):
    session = scenes.located(library, lambda s: scenes.at("entry")(s) and s.table.stops)
    recto = client.get("/").html.partition("<aside")[0]
    assert re.findall(r'class="chip .*?data-card="(\w+)"', recto) == list(session.table.stops)
    assert ">Stop</a> 1 of" in recto


def test_a_quotation_says_why_it_is_there(client, library):
    echo = scenes.located(library, lambda session: session.snapshot().echo)
    said = "An echo I have never been so thoroughly not spoken to. A line that you once marked"
    assert said in client.get(f"/g/{echo.id}").text
    recall = scenes.located(library, lambda s: s.decision and "You wrote: “" in s.decision.prompt)
    text = client.get(f"/g/{recall.id}").text
    assert "A reminder. Use it" in text and "An echo" not in text


def test_a_classic_echo_keeps_its_coda(client, library):
    session = library.new_game(GamePlan(3, "gentle")).begin()
    while not session.snapshot().echo:
        decision = session.decision
        usual = "consort" if decision.id == "action" else decision.default
        session.answer(scenes.PROSE if decision.prose else usual)
    coda = session.decision.prompt.rpartition("\n\n")[2].replace("'", "’")
    assert f"An echo {coda} A line that you once marked" in client.get("/").text


def test_odds_are_spelled_out(client, library):
    session = scenes.crowded(library)
    action = client.get(f"/g/{session.id}")
    source = action.send(answer="quest").send(answer="JH")
    for said in ("5% risk of an omen", "30% chance that it finishes a spell", "costs 1 Coin"):
        assert said in action.text
    assert "% risk that a spell loses a card" in action.text
    assert "% chance that one finishes the spell" in source.text
    assert not re.search(r"% to |joker \d", action.text + source.text)


def test_a_new_friend_may_be_a_group(client, library):
    session = scenes.meeting(library)
    assert "type “a group”" in client.get("/").text
    assert "type “a group”" in client.get(f"/g/{session.id}/cast").text


def test_pictures_stand_below_the_words_and_can_be_taken_out(client, game):
    page = client.get("/").send(text="A moth.", do="picture", files=[("moth.png", scenes.PNG)])
    page = page.send(do="picture", files=[("wing.png", scenes.PNG)])
    moth, wing = (value for name, value in page.form("head")["values"] if name == "attached")
    assert page.value("text") == "A moth." and "![" not in page.html
    page.send(text="A moth, and more.", attached=[wing])
    game.refresh()
    entry = game.entries()[-1]
    assert entry.prose == f"A moth, and more.\n\n![]({wing})" and moth != wing
    assert not game.journal.unsaved_drafts()
    rewording = client.get(f"/g/{game.id}/entries/{entry.id}")
    assert (rewording.value("text"), rewording.value("attached")) == ("A moth, and more.", wing)


def test_the_muse_writes_above_the_pictures(client, game, library):
    library.change_setting("muse_model", "none")
    page = client.get("/").send(text="A moth.", do="picture", files=[("moth.png", scenes.PNG)])
    panel = client.finished(page.send(to=f"/g/{game.id}/muse", help="ask"))
    take = next(
        given["formaction"] for _, given in panel.parsed.tags if given.get("name") == "take"
    )
    taken = page.send(to=take, take="0")
    assert taken.value("text").startswith("A moth.\n\n*Muse: ") and "![" not in taken.html
    assert taken.value("attached") == page.value("attached")


@pytest.mark.parametrize("seed", range(5))
def test_taking_the_pictures_out_of_the_editor_changes_no_text(seed):
    pieces = (
        "![](pictures/a.png)",
        "![A](drawings/b.json)",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        "%%",
        "Ink",
    )
    chance = random.Random(seed)
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=chance.randrange(8)))
        assert digest(attached.joined(*attached.split(text))) == digest(text), text


def test_each_of_several_stale_tabs_keeps_its_own_text(client, library):
    session = scenes.stopped_at(library, "entry")
    tabs = [client.get("/") for _ in range(4)]
    texts = ["The heron came.", "A goat looked in.", "Nobody rang.", "It snowed indoors."]
    for tab, text in zip(tabs, texts, strict=True):
        tab.send(text=text)
    unsaved = client.get(f"/g/{session.id}/unsaved").text
    assert [text for text in texts if text in unsaved] == texts[1:]


def test_a_meeting_with_one_empty_slot_does_not_ask_which(client, library):
    session = scenes.meeting(library)
    while session.decision.id != "action":
        session.undo()
    page = client.get(f"/g/{session.id}").send(answer="meet")
    assert asked(page) == "slot.name"
    assert asked(page.send(do="undo")) == "action"


def test_when_no_card_fits_one_tap_goes_on_and_the_last_stop_says_so(client, library):
    def none_fits(session):
        options = session.decision.options if scenes.at("quest.card")(session) else ()
        return bool(options) and all("fails" in option.note for option in options)

    session = library.new_game(GamePlan(3, "gentle", location="athanasia")).begin()
    while not none_fits(session):
        decision = session.decision
        can = {option.id for option in decision.options if option.enabled}
        usual = next((each for each in ("quest", "draw") if each in can), decision.default)
        session.answer(scenes.PROSE if decision.prose else usual)
    spell, page = session.table.spell, client.get("/")
    assert "the spell is safe" in page.text
    page = page.send(none=session.decision.default)
    assert "and none of them fits. The Quest goes on without a new card." in page.text
    session.refresh()
    assert session.table.stops and session.table.spell.cards == spell.cards
    while session.table.stops_ahead:
        assert "will not be enough" not in client.get("/").text
        session.answer(scenes.PROSE if session.decision.prose else session.decision.default)
    assert (
        f"finds nothing that serves: the spell still needs {spell.needs}." in client.get("/").text
    )


def test_a_calm_quest_and_a_foe_at_your_mercy_are_put_plainly(client, library):
    session = scenes.located(library, scenes.at("action"))
    for answer in ("quest", session.table.spells[0].face):
        session.answer(answer)
    source = client.get("/")
    assert "no omen can come" in source.text and "0% risk" not in source.text
    state = replace(session.state, agenda=(Step("duel.mercy", suit="S"),))
    name = state.slots["S"].name
    assert [o.label for o in games.pending(state).options] == [f"Spare {name}", f"Drive {name} off"]


def test_the_turn_says_which_suit_would_win(client, library):
    session = scenes.located(library, lambda s: scenes.at("action")(s) and s.table.winning_suits)
    suits = [cards.suit(face) for face in session.table.goal]
    suit = next(each for each in suits if suits.count(each) == 2)
    text = client.get(f"/g/{session.id}").text
    assert f"One more spell in {cards.SUIT_NAMES[suit]} wins." in text
    assert re.search(rf"So far: .*?2 in {cards.SUIT_NAMES[suit]}", text)
    assert "To win, finish" not in text


def test_a_choice_that_ends_the_game_says_so_and_again_when_it_asks(client, library):
    session = scenes.stopped_at(library, "research.place")
    state = replace(session.state, corruption=session.state.rules.corruption_limit - 1)
    last = store(session.folder, session.settings, "Ysolde", state, [])
    page = client.get(f"/g/{last.id}")
    assert "and ends the game" in page.text
    asking = page.send(answer="refuse").text
    assert "Refuse it? +1 Corruption: this reaches the limit, and ends the game." in asking


def test_half_an_answer_stays_with_its_prompt_when_the_action_is_undone(client, library):
    def perform_and_consort_both_prompt(session):
        return session.decision.id == "action" and all(
            games.pending(games.apply(session.state, action, session.pack)[0]).id == "entry"
            for action in ("perform", "consort")
        )

    scenes.located(library, perform_and_consort_both_prompt)
    half = "Two spoons, one bandage, and"
    undone = client.get("/").send(answer="perform").send(text=half, do="undo").send(sure="yes")
    assert "This comes back if its prompt does" in undone.text
    other = undone.send(answer="consort")
    assert half not in other.html
    assert half in other.send(do="undo").send(sure="yes").send(answer="perform").html


def test_half_an_answer_comes_back_with_its_prompt_by_another_road(library):
    session = scenes.located(library, lambda each: each.decision.id == "action")
    session.answer("perform")
    session.drafts.keep("They say a tinker threw fruit")
    prompt = session.decision.prompt
    session.undo()
    session.amend("name", "Ysolde the Second")
    assert session.draft() == ""
    session.answer("perform")
    assert (session.decision.prompt, session.draft()) == (prompt, "They say a tinker threw fruit")
