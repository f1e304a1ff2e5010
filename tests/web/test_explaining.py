"""What a player who has not read the rules is told, and when."""

import re
from dataclasses import replace

import pytest
from markupsafe import Markup

from companion import GamePlan, InterludePlan
from companion.app.play.last_move import last_move
from companion.app.play.new_game import store
from companion.rules.bluff.boasts import VICTIMS
from companion.rules.duel.state import DuelSpell
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.story_state import CALM_TURNS
from companion.rules.packs.consequence import Consequence
from companion.ui.web import glossary, rendering
from tests.web import scenes


def hint(page):
    found = re.search(r'<p class="hint">(.*?)</p>', page.html)
    return Markup(found[1]).striptags() if found else ""


def meanings(page):
    """The words on a page that can be touched, by their names in the glossary."""
    return {link.removeprefix("/glossary#") for link in page.parsed.links if "/glossary#" in link}


def changed(session, **changes):
    state = replace(session.state, **changes)
    return store(session.folder, session.settings, "Ysolde", state, [])


def test_a_hint_is_given_once_to_a_player_in_whichever_game_it_first_matters(client, library):
    first, second = (library.new_game(GamePlan(seed=3)).begin() for _ in range(2))
    page = client.get(f"/g/{first.id}")
    assert "A spell is a face card" in hint(page)
    assert hint(client.get(f"/g/{first.id}")) == hint(page.send(answer="fly")) == hint(page)
    page = client.get(f"/g/{second.id}")
    assert "Each turn is one action" in hint(page)
    assert "a game of dice and bluffing" in hint(page.send(answer="bluff"))
    second.refresh()
    scenes.play(second, "bluff.move")
    assert "You see only your own dice" in hint(client.get(f"/g/{second.id}"))
    assert hint(client.get(f"/g/{first.id}").send(answer="bluff")) == ""


def test_the_hint_on_private_text_shows_its_signs(client, game):
    client.get("/")
    game.pass_prompt()
    assert "What is Private, %%like this%%, is never printed" in hint(client.get("/"))


def test_the_first_turn_says_what_its_words_mean(client, library):
    library.new_game(GamePlan(seed=3)).begin()
    page = client.get("/")
    for said in ("Touch any dotted word", "its suit is left to chance", "Brunch a game of dice"):
        assert said in page.text
    assert not re.search("slot|Bluff|The goal|(friend|foe) ·", page.text)
    assert "To win finish three spells of one suit" in page.text and "Your values:" in page.text
    assert {"coin", "wounds", "corruption", "omen"} <= meanings(page)
    listed = client.get("/glossary")
    assert meanings(page) <= {given.get("id") for _, given in listed.parsed.tags}


def test_brunch_says_what_a_boast_claims_and_what_a_challenge_showed(client, library):
    session = scenes.stopped_at(library, "bluff.move", action="bluff")
    while not session.table.interlude.standing:
        session.answer(session.decision.default)
    brunch, page = session.table.interlude, client.get("/")
    assert f"at least {brunch.standing.count} of all {brunch.in_play} dice" in page.text
    page = page.send(answer="challenge")
    victim = VICTIMS[brunch.standing.face]
    assert re.search(rf"claimed {brunch.standing}. The dice show \w+ {victim}", page.text)
    assert meanings(page) & {"adept", "charlatan"} and meanings(page) & {"arcane", "mundane"}
    assert "reputation" in meanings(page.send(answer="interrupt", sure="yes"))


def test_every_challenge_of_a_move_is_shown(client, library):
    for seed in range(20):
        session = library.new_bluff(InterludePlan(["Ash"], seed=seed), rivals=5)
        scenes.play(session, "bluff.move")
        while session.decision.id == "bluff.move":
            before = len(session.view.reckonings)
            session.answer(session.decision.default)
            if (made := session.view.reckonings[before:])[1:]:
                shown = re.findall(r"claimed (.*?)\. The", client.get(f"/g/{session.id}").text)
                assert shown == [str(each.boast) for each in made]
                return
    raise AssertionError("No move led to two challenges")


def test_a_duel_counts_in_dice(client, library):
    session = scenes.play(library.new_duel(InterludePlan(seed=4), throw="sum"), "duel.school")
    page = client.get(f"/g/{session.id}")
    assert "Role-play +1 die for any answer" in page.text and "The higher total wins" in page.text
    assert "1d6" not in page.text and "duel" in meanings(page)
    thrown = page.send(school="fire")
    assert re.search(r"wins? the round: .*? takes? an injury", thrown.text)


def test_an_omen_is_explained_once_above_the_first_risk_of_one(client, library):
    session = changed(library.new_game(GamePlan(seed=3)).begin(), turn=9)
    first, reloaded = (client.get(f"/g/{session.id}") for _ in range(2))
    for page, explained in ((first, True), (reloaded, True), (first.send(answer="quest"), False)):
        before, risk, _ = page.text.partition("risk of an omen")
        assert risk and ("is a joker in the deck" in before) == explained
        assert "omen" in meanings(page)


def test_the_words_that_are_chosen_already_are_said_to_be(client, library):
    scenes.stopped_at(library, "words")
    assert re.search("chosen already. To change (it|them), touch", client.get("/").text)


def test_an_optional_prompt_says_that_it_is_not_kept_for_later(client, library):
    session = scenes.play(library.new_duel(InterludePlan(seed=4)), "duel.account")
    page = client.get(f"/g/{session.id}")
    assert "not kept for later" in hint(page) and "Go on without writing" in page.text


def test_each_tool_of_the_editor_is_explained_in_its_turn(client, library):
    said = ""
    for _ in range(6):
        said += hint(client.get(f"/g/{scenes.stopped_at(library, 'entry').id}"))
    for tool in ("Mark", "Private", "Name", "Leave for later", "Oracle", "Muse"):
        assert tool in said


def test_a_foe_is_known_by_how_it_began_and_not_by_a_suit(client, library):
    session = library.new_game(GamePlan(seed=3)).begin()
    asked = client.get("/").send(answer="duel").html.partition("data-decision")[2]
    asked = asked.partition("</form>")[0]
    assert rendering.typeset(session.table.slots["C"].fragment) in asked and "Clubs" not in asked


def test_a_card_that_perform_takes_is_explained(client, library):
    for seed in range(3, 20):
        session = library.new_game(GamePlan(seed=seed)).begin()
        session.answer("research")
        scenes.play(session, "action").answer("perform")
        if last_move(session).event("card.lost"):
            page = client.get(f"/g/{session.id}")
            assert "of the same suit loses" in hint(page) and "perform" in meanings(page)
            return
    raise AssertionError("No spell lost a card")


def test_performs_toll_is_explained_before_it_is_risked(client, library):
    session = library.new_game(GamePlan(seed=3)).begin()
    session.answer("research")
    scenes.play(session, "action")
    hints = [hint(client.get(f"/g/{changed(session).id}")) for _ in range(5)]
    assert sum("Magic for pay takes its toll" in each for each in hints) == 1


def test_an_ending_counts_the_spells_of_duels_too(client, library):
    first = library.new_game(GamePlan(seed=3)).begin()
    learned = (DuelSpell("Hush", "fire", "Fire", "key"),)
    page = client.get(f"/g/{changed(first, ending='omens', agenda=(), duel_spells=learned).id}")
    assert "leaves a grimoire of 0 spells and 1 for duelling, after 1 turn." in page.text


def test_an_ending_says_when_the_goal_was_missed(client, library):
    first = library.new_game(GamePlan(seed=3)).begin()
    for ending, missed in (("omens", True), ("win", False)):
        page = client.get(f"/g/{changed(first, ending=ending, agenda=()).id}")
        assert ("The goal was not reached: that takes three spells" in page.text) == missed


def test_a_word_is_linked_once_and_a_players_text_stays_text():
    line = glossary.glossed(rendering.typeset('An omen, <b title="Coin">, 2d6♦ and an omen.'))
    assert re.findall(r'href="/glossary#(\w+)', line) == ["omen", "coin", "dice"]
    assert "<b" not in line and line.striptags() == 'An omen, <b title="Coin">, 2d6♦ and an omen.'


def test_a_cost_that_cannot_be_avoided_says_that_it_ends_the_game(client, game):
    asking = replace(game.state.asking, consequences=(Consequence(corruption=1),))
    limit = game.state.rules.corruption_limit
    for corruption, warned in ((limit - 2, False), (limit - 1, True)):
        session = changed(game, asking=asking, corruption=corruption)
        text = client.get(f"/g/{session.id}").text
        assert "whatever you write: +1 Corruption" in text
        assert ("+1 Corruption: this reaches the limit, and ends the game" in text) == warned
        assert ("ends the game" in session.decision.full_note) == warned  # as a terminal has it


def test_research_with_no_spell_says_when_it_ends_the_game(client, library):
    first = library.new_game(GamePlan(seed=3)).begin()
    session = changed(first, spells=(), corruption=first.state.rules.corruption_limit - 1)
    asking = client.get(f"/g/{session.id}").send(answer="research")
    assert "Are you sure" in asking.text and "and ends the game" in asking.text


def test_undo_says_what_it_took_back(client, library):
    session = scenes.stopped_at(library, "words")
    page = client.get("/").send(do="turn").send(do="undo")
    assert "turned back to the page before" in page.text
    page = page.send(line=session.decision.default).send(do="pass").send(do="undo")
    assert "The pass is taken back" in page.text and "move is taken" not in page.text
    assert "The last move is taken back" in page.send(do="undo").text


def test_no_style_uses_the_shorthand_that_safari_drops():
    sheets = rendering.styles().decode() + (rendering.STATIC / "night.css").read_text("utf-8")
    values = {value.strip() for value in re.findall(r"text-decoration:([^;}]*)", sheets)}
    assert values and values <= {"none", "underline", "line-through"}


def test_research_says_which_cards_would_not_fit(client, library):
    first = library.new_game(GamePlan(seed=3)).begin()
    [spell] = first.state.spells
    for held, said in (((), []), (("AH",), []), (("6H",), [str(spell.target - 6)])):
        session = changed(first, spells=(replace(spell, cards=held),))
        text = client.get(f"/g/{session.id}").text
        assert re.findall(r"a card over (\d+) will not fit", text) == said


def test_breaking_a_spell_is_not_offered_as_free(client, library):
    session = scenes.stopped_at(library, "quest.card")
    asking = client.get("/").send(answer=session.decision.options[-1].id)
    sure = asking.send(answer="add")
    assert "Are you sure" in sure.text
    assert all("a failed spell can cost you more" in page.text for page in (asking, sure))
    failed = sure.send(sure="yes")
    assert "face-deck" in meanings(failed) and "a prompt of its own" in hint(failed)
    assert "discard" in meanings(client.get(f"/g/{session.id}/spells"))


def test_a_first_quest_is_explained_with_no_discard_pile_to_choose(client, library):
    scenes.located(library, scenes.at("action"))
    assert "you write the journey" in hint(client.get("/").send(answer="quest"))


def test_the_end_of_the_turns_without_omens_is_told(client, library):
    scenes.located(library, lambda s: s.decision.id == "action" and s.state.turn == CALM_TURNS + 1)
    assert "From now on, one can" in hint(client.get("/"))


def test_a_story_that_takes_an_actions_prompt_is_explained(client, library):
    def taken(session):
        last = last_move(session)
        return last.event("arc.beat") and last.action != "consort" and not last.event("wounds")

    scenes.located(library, taken)
    assert "follow your action’s prompt, or take its place" in hint(client.get("/"))


def test_the_list_of_spells_gives_each_ones_nature(client, library):
    session = scenes.located(library, lambda s: any(each.nature for each in s.state.completed))
    nature = session.state.completed[0].nature
    assert f"; it {nature}" in client.get(f"/g/{session.id}/spells").text


@pytest.mark.parametrize("location", ["", "athanasia"])
@pytest.mark.parametrize("corruption", [0, 1])
def test_relief_is_offered_only_to_one_who_needs_it(client, library, location, corruption):
    first = scenes.stopped_at(library, "entry", GamePlan(location=location))
    relief = Consequence(corruption=-1)
    choices = (replace(relief, label="Hand it over"), replace(relief, coin=1))
    for step, consequences in (("entry", (relief,)), ("consequence", choices)):
        asking = replace(first.state.asking, consequences=consequences)
        agenda = (replace(first.state.agenda[0], do=step), *first.state.agenda[1:])
        session = changed(first, asking=asking, agenda=agenda, corruption=corruption)
        text = client.get(f"/g/{session.id}").text
        assert ("−1 Corruption" in text) == bool(corruption)
        assert corruption or "whatever you write" not in text


@pytest.mark.parametrize("location", ["", "athanasia"])
def test_consort_with_nobody_left_asks_first(client, library, location):
    first = scenes.stopped_at(library, "action", GamePlan(location=location))
    session = first
    for suit in "HDCS":
        session = store(
            first.folder, first.settings, "Ash", scenes.vacated(session.state, suit), []
        )
        page = client.get(f"/g/{session.id}")
        assert ("finds nobody" in page.text) == (suit != "S")
    asking = page.send(answer="consort")
    assert "Are you sure" in asking.text and "the turn is lost" in asking.text


def test_discover_warns_before_it_opens_the_last_spell_allowed(library, client):
    session = library.new_game(GamePlan(seed=1, location="farness")).begin()
    scenes.play(session, "action").answer("discover")
    scenes.play(session, "action")
    for spells, warned in (((), False), (session.state.spells[:1], True)):
        game = changed(session, coin=9, spells=spells)
        assert ("Only 2 can be open at once" in client.get(f"/g/{game.id}").text) is warned


def test_a_spell_that_begins_another_suit_is_explained(client, library):
    def began(session):
        suits = [spell.face[-1] for spell in session.view.completed]
        return last_move(session).event("spell.completed") and len(set(suits)) == len(suits) == 2

    scenes.located(library, began)
    assert "first of its suit" in hint(client.get("/"))


def test_a_card_that_is_placed_unasked_is_explained(client, library):
    def is_obvious(session):
        return session.decision.id == "action" and session.decision.default == "research"

    scenes.located(library, is_obvious)
    assert "is placed for you" in hint(client.get("/").send(answer="research"))


def test_a_hint_stays_while_the_lore_is_changed(client, library):
    session = library.new_game(GamePlan(seed=3)).begin()
    before = hint(client.get(f"/g/{session.id}"))
    session.change_lore(LoreChange("add", "Vera", "person"))
    assert hint(client.get(f"/g/{session.id}")) == before != ""


def test_the_discard_pile_shows_the_cards_that_fit(game):
    view = replace(game.view, discard=("3H", "9S", "10C", "8D", "4S"))
    assert view.best_discards(Spell("JH", cards=("7H",)), 3) == ["4S", "3H", "8D"]


def test_a_classic_games_first_bracketed_name_is_listed(client, game):
    game.write("I paid [[Goody Pask]] for the eggs.")
    page = client.get(f"/g/{game.id}/lore")
    assert "Goody Pask" in page.text and "Nothing has a name yet" not in page.text
    assert "for the eggs" in client.get(f"/g/{game.id}/lore?name=Goody+Pask").text


def test_words_that_are_undone_and_given_again_are_shown_once(client, game):
    scenes.play(game, "entry").answer("The goose had opinions.")
    for again, count in (("The goose had opinions.", 1), ("The goose had opinions. So had I.", 2)):
        game.undo()
        game.answer(again)
        page = client.get(f"/g/{game.id}/journal")
        assert (page.text.count("The goose had opinions.") == 1) is (count == 1)


def test_a_game_begins_though_the_working_folder_is_gone(library, monkeypatch):
    def gone():
        raise FileNotFoundError

    with monkeypatch.context() as patched:
        patched.setattr("os.getcwd", gone)
        session = library.new_game(GamePlan(seed=1, location="farness")).begin()
    assert session.view.location.name


def test_the_rules_keep_their_numbered_steps(client):
    steps = re.search(r"<ol\b(.*?)</ol>", client.get("/rules/story").html, re.DOTALL)
    assert steps[1].count("<li") == 3


def test_a_tested_value_says_why_it_is_tested(client, library):
    scenes.located(library, lambda session: session.view.table == "value")
    assert "The story tests a value" in hint(client.get("/"))


def test_the_lore_comes_before_its_chart_and_shows_no_mark_of_a_prompts(client, library):
    session = scenes.located(library, lambda each: any(lore.mark for lore in each.view.lore))
    marked = next(lore for lore in session.view.lore if lore.mark)
    html = client.get(f"/g/{session.id}/lore").html
    assert html.index('class="lore"') < html.index('class="chart"')
    assert not any(marked.mark in tags for tags in re.findall("<small>(.*?)</small>", html))
