"""Brunch and duels as a person plays them: their words make the page."""

import json
import re
from dataclasses import replace

import pytest

from companion import GamePlan, InterludePlan, Library
from companion.app.play.duel_round import RoundAnswers, cast_round, round_sheet
from companion.app.play.new_game import store
from companion.app.quoting.own_words import phrase
from companion.content.packs.interlude_stock import check
from companion.content.packs.pack_loader import LoadedPack
from companion.rules import games
from companion.rules.bluff import wording
from companion.rules.bluff.boasts import Boast, read
from companion.rules.bluff.state import Reputation
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.dealing import Occasion, deal
from companion.rules.grimoire.story_state import DueBeat
from companion.rules.interlude import paper_dice
from companion.rules.interlude.seats import Rival
from tests.conformance import play_at_random
from tests.interludes.tables import PACK, Table, brunch, new_brunch, new_duel
from tests.story import telling
from tests.support import Player, grimoire

BOAST = "I turned two orcs into my own mother-in-law"


def text_of(folder, pattern):
    return "".join(path.read_text(encoding="utf-8") for path in folder.rglob(pattern))


def seated(**plan):
    session = Library().new_bluff(InterludePlan(["Ash"], ["Corvin"], seed=1, **plan), short=True)
    session.answer("1")
    return session


def located(seed=1, **changes):
    """A located game at its first action."""
    state, pack = telling.begin(seed=seed)
    state = telling.until(state, pack, lambda now: games.pending(now).id == "action")
    return Table(replace(state, **changes), pack)


def stored(table):
    library = Library()
    first = library.new_game(GamePlan(seed=1)).begin()
    return store(first.folder, library.settings, "Ash", table.state, [])


def play(session, until):
    while session.decision and session.decision.id != until:
        session.answer(session.decision.default)


@pytest.mark.parametrize(
    ("typed", "move", "words"),
    [
        ("2 orcs", Boast(2, 3), ""),
        ("I raise to two orcs!", Boast(2, 3), ""),
        (BOAST, Boast(2, 3), BOAST),
        ("I turned two orcs into a dragon", Boast(2, 3), "I turned two orcs into a dragon"),
        ("3x5: a dragon watched.\nTwice.", Boast(3, 5), "a dragon watched.\nTwice."),
        ("Listen: two orcs", Boast(2, 3), "Listen: two orcs"),
        ("Liar, am I? Four trolls.", Boast(4, 4), "Liar, am I? Four trolls."),
        ("c", "challenge", ""),
        ("challenge:", "challenge", ""),
        ("challenge: ten orcs, with those wrists?", "challenge", "ten orcs, with those wrists?"),
        ("Liar! One goblin, you?", "challenge", "Liar! One goblin, you?"),
    ],
)
def test_a_move_is_told_from_its_words(typed, move, words):
    found = wording.move_of(typed, Boast(1, 1), 10)
    assert (found if found == "challenge" else read(found, Boast(1, 1), 10)) == move
    assert wording.own_words(typed) == words


@pytest.mark.parametrize(
    ("said", "seized"),
    [
        (BOAST, BOAST),
        (f"{BOAST} on the morning of my cousin's wedding", "my cousin's wedding"),
        (
            "Three trolls now do all of my laundry, and like it very much.",
            "Three trolls now do all of my laundry",
        ),
        ("I did it as one does when there is nothing better to do on Sundays", ""),
        ("Nonsense!", "Nonsense"),
    ],
)
def test_a_rival_seizes_on_a_phrase(said, seized):
    assert phrase(said) == seized


def test_a_scripts_worded_boast_is_kept_on_the_page_and_out_of_the_log(journals):
    player = Player("--seed", 1, "--short", command="bluff")
    told = [event.get("text", "") for event in player.send("1", BOAST)["events"]]
    assert BOAST in told[1] and f"“{BOAST}”" in " ".join(told[2:])
    assert f"\n{BOAST}\n" in text_of(journals, "*.md")
    assert "mother-in-law" not in text_of(journals, "*.jsonl")


def test_a_bare_bid_prints_bare_and_the_page_is_short(journals):
    session = seated()
    assert session.answer("1 goblin")[0].text == "You: one goblin."
    play(session, "entry")
    [entry] = session.entries()
    assert len(" ".join(entry.notes).split()) < 70 and "“" not in "".join(entry.notes)
    assert not re.search(r"(Adept|Charlatan|Arcane|Mundane) \d", text_of(journals, "*.md"))


def test_a_retort_stands_under_the_line_that_it_answers():
    session = seated()
    heard = session.answer("1 goblin")[-1].text
    events = session.answer("challenge: You could not bewitch an egg.")
    [entry] = session.entries()
    assert heard in entry.prompt and entry.prose.strip() == "You could not bewitch an egg."
    assert "bewitch an egg”" in next(e.text for e in events if e.type == "bluff.rejoinder")


def test_a_refused_boast_waits_as_a_draft():
    session = seated()
    with pytest.raises(Refusal, match="too high"):
        session.answer("I sold ninety orcs a bridge")
    assert session.snapshot().draft == "I sold ninety orcs a bridge"


def test_no_rival_repeats_what_is_private_or_is_hidden_later(journals):
    session = seated()
    events = session.answer("1 goblin: I made it into my valet. %%He is really my brother.%%")
    assert "brother" not in "".join(event.text for event in events)
    session.answer("challenge: Never.")
    assert "“I made it into my valet”" in session.entries()[1].prompt
    session.write("%%I made it into my valet%%", session.entries()[0])
    assert "valet" not in "".join(e.prompt + e.prose for e in session.public_entries())


def test_no_stock_line_comes_twice_however_long_brunch_is(monkeypatch):
    said, fill = [], type(PACK.stock).fill
    monkeypatch.setattr(
        type(PACK.stock), "fill", lambda s, line, n: said.append(line) or fill(s, line, n)
    )
    table = Table(new_brunch([None, Rival(), None, Rival()]))
    while table.decision.id != "entry":
        default = table.decision.default
        table.answer(f"{default}: as I live" if table.decision.spoken else default)
    assert len(said) > 30 and len(set(said)) == len(said)


def test_the_published_example_is_not_of_necromancer():
    player = Player("--seed", 1, "--wizard", "Yenifrael, Necromancer, They/Them", command="bluff")
    shown = json.dumps(player.play())
    assert "Yenifrael (Necromancer)" in shown and "of Necromancer" not in shown


def test_a_person_is_offered_a_wizard(monkeypatch):
    monkeypatch.setattr("companion.ui.terminal.interactive", lambda: True)
    offered = Library().offered_wizard(InterludePlan(seed=2))
    result = grimoire("bluff", "--plain", "--seed", 2, input="\nEvoker, Retired\nve/ver\n")
    assert f"[{offered.school}]" in result.out
    you = Library().unfinished("bluff").view.seats[0]
    assert (you.name, you.school, you.pronouns) == (offered.name, "Evoker, Retired", "ve/ver")


def test_a_located_brunch_begins_with_one_question_and_leaves_a_boast_to_prove():
    session = stored(located())
    for answer in ("bluff", "short"):
        session.answer(answer)
    while session.decision.default == "challenge":
        session.answer("challenge")
    assert session.decision.id == "bluff.move"
    session.answer(f"{session.decision.default}: They carry my books to this day.")
    session.answer("interrupt")
    session.answer("")
    session.state = replace(session.state, story=replace(session.state.story, due=()))
    session.answer("perform")
    assert "At brunch, you said: “They carry my books to this day.”" in session.decision.prompt
    assert not session.state.story.boast


def test_a_mishap_ends_some_located_brunches_and_calls_off_the_bet():
    start = located(coin=1)
    tables = (
        Table(replace(start.state, interludes=n), start.pack).answer("bluff", "stake")
        for n in range(40)
    )
    table = next(each for each in tables if each.state.interlude.breaks_at in (3, 4)).finish(
        "entry"
    )
    assert len(table.told("bluff.scored")) in (3, 4) and table.state.coin == 1
    assert table.told("bluff.ended")[0].text.startswith(
        tuple(start.pack.stock.lines("bluff.mishap"))
    )


def test_standing_opens_some_prompts_and_closes_others(tmp_path):
    place = telling.location(
        tmp_path / "ground",
        heal="""id = "trusted"\nunless = ["charlatan"]\ntext = "A."\n---\n
                id = "feared"\nneeds = ["adept"]\ntext = "B." """,
    )
    state, pack = telling.begin(place)

    def dealt(**points):
        move = Move(replace(state, reputation=Reputation(**points)), pack)
        assert deal(move, Occasion(Step("prompt", table="heal")))
        return move.state.asking.id

    assert dealt().endswith("trusted") and dealt(adept=1).endswith("feared")
    assert not dealt(charlatan=1).endswith(("trusted", "feared"))


def test_the_questions_of_a_duel_vary_and_name_the_foes_last_move():
    table, asked = Table(new_duel(foe=Rival(), seed=2)), []
    while (decision := table.decision).id != "entry":
        if decision.prose:
            asked.append(decision.prompt)
            for last in table.state.exchanges[-1:] if decision.id != "duel.describe" else ():
                spells = [spell.removeprefix("the ") for spell in last.spells]
                assert f"Bram's {spells[1]}" in decision.prompt
        written = f"Spell {len(asked)}" if decision.kind == "text" else decision.default
        table.answer(written)
    questions = [each.rpartition(". ")[2] for each in asked]
    assert len(set(questions)) == len(questions) >= 9


@pytest.mark.parametrize(("name", "lines"), [("Mulberry Truce", "common"), ("", "wood")])
def test_a_schools_injuries_are_not_told_of_the_players_own_spell(name, lines):
    answers = {"duel.school": "wood", "duel.name": name, "duel.describe": name}
    said = set()
    for seed in range(6):
        table = Table(new_duel(foe=Rival(), seed=seed)).finish("entry", answers)
        said |= {topic for topic in table.state.said if topic.startswith("duel.injury.")}
    assert said == {f"duel.injury.{lines}"}


def test_a_located_duel_uses_the_sum_a_second_and_the_foes_arc():
    table = located().answer("duel", "C", "usual")
    assert table.decision.id == "duel.second"
    table.answer("H").finish("entry")
    throws = table.told("duel.thrown")
    first_win = next(at for at, event in enumerate(throws) if event.data["winner"] == 0)
    assert ["a second" in e.text for e in throws] == [at <= first_win for at in range(len(throws))]
    for event in throws:
        ours, theirs = map(sum, event.data["dice"])
        assert event.data["winner"] == (theirs > ours)
    assert DueBeat("foe", table.state.turn, "C") in table.state.story.due
    table.finish("action").answer("duel", "S", "usual")
    assert not table.option("H").enabled


def test_the_spells_invented_in_one_duel_are_told_of_in_one_line(journals):
    session = stored(located())
    session.answer("duel")
    for name in ("Ember Tax", "Soot Levy"):
        play(session, "duel.school")
        cast_round(session, RoundAnswers("fire", "", name, "Every hearth pays.", "Hi."))
    play(session, "action")
    text = "".join(page.read_text("utf-8") for page in journals.glob("*.md"))
    assert text.count("Into your grimoire") == 1
    assert "Ember Tax (Fire) and Soot Levy (Fire)" in text


def test_an_invented_spell_goes_into_the_grimoire_and_is_cast_again(journals):
    session = stored(located())
    session.answer("duel")
    play(session, "duel.school")
    cast_round(session, RoundAnswers("fire", "", "Ember Tax", "Every hearth pays a spark.", "Hi."))
    play(session, "duel.school")
    cast_round(session, RoundAnswers("fire", "d1"))
    again = session.table.interlude.exchanges[1].casts[0]
    assert (again.name, again.new) == ("Ember Tax", False)
    play(session, "action")
    assert [spell.name for spell in session.table.duel_spells] == ["Ember Tax"]
    book = session.export("md").path.read_text(encoding="utf-8").partition("Duelling Spells")[2]
    assert "Ember Tax" in book and "Every hearth pays a spark." in book
    session.answer("duel")
    play(session, "duel.school")
    assert round_sheet(session).descriptions == {"d1": "Every hearth pays a spark."}
    session.answer("fire")
    assert "Name Ember Tax, from your grimoire, for the same die." in session.decision.note
    session.answer("ember tax")
    assert "Ember Tax: “Every hearth pays a spark.”" in session.decision.prompt
    thrown = next(event for event in session.answer("") if event.type == "duel.thrown")
    assert "(from the grimoire" in thrown.text
    assert "hearth" not in text_of(journals, "*.jsonl") and "⟦" not in text_of(journals, "*.md")


def test_a_finished_spell_is_cast_with_its_description():
    session = Library().new_game(GamePlan(seed=3, rules="gentle")).begin()
    play(session, "spell.effect")
    session.answer("It salts the road behind me.")
    play(session, "action")
    session.answer("duel")
    play(session, "duel.school")
    events = cast_round(session, RoundAnswers("ice", "1", roleplay="I kneel."))
    assert "“It salts the road behind me.”" in session.entries()[-1].prompt
    ours = next(e.text for e in events if e.type == "duel.thrown").partition(":")[0]
    assert "from the grimoire" in ours and "new spell" not in ours


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (RoundAnswers("fire", name="Stone Fist", describe="Hard."), "not new"),
        (RoundAnswers("fire", name="Ember Tax"), "description"),
        (RoundAnswers("fire", describe="Hot."), "no name"),
        (RoundAnswers("soup"), "not one of the choices"),
        (RoundAnswers("fire", "d7"), "cannot be cast"),
    ],
)
def test_a_refused_round_makes_no_move(given, why):
    session = Library().new_duel(InterludePlan(seed=1), throw="sum")
    session.answer("no")
    head = session.head
    with pytest.raises(Refusal, match=why):
        cast_round(session, given)
    assert session.head == head


@pytest.mark.parametrize(
    "typed", ["", "1 2", "1 2 3 4", "1 2 7", "0 1 2", "a b c", "5 5 5", "-1 2 3"]
)
def test_an_impossible_throw_is_refused(typed):
    with pytest.raises(Refusal, match="Type what each die shows"):
        paper_dice.read(typed, (4, 6, 6))


@pytest.mark.parametrize("typed", ["6 5 4", "456", "4, 6, 5"])
def test_real_dice_are_typed_in_any_order(typed):
    assert paper_dice.read(typed, (6, 4, 6)) == (5, 4, 6)


def test_brunch_with_real_dice():
    player = Player("--short", "--dice", "paper", "--seed", 1, command="bluff")
    player.send("1")
    player.arguments = ("bluff", "--json")
    assert player.send("6 6 7")["error"] and player.last["decision"]["id"] == "bluff.dice"
    assert player.send("6 1 6")["table"]["dice"] == [1, 6, 6]


def test_a_duel_with_real_dice_throws_a_tie_again():
    table = Table(replace(new_duel(throw="sum"), paper=True))
    table.answer("no", "no", "fire", "wood").finish("duel.dice")
    assert "2d6 (advantage)" in table.decision.prompt
    assert table.answer("2 3", "5").told("duel.tied") and not table.state.exchanges
    [exchange] = table.answer("1 1", "3").state.exchanges
    assert (exchange.dice, exchange.winner, exchange.ties) == (((1, 1), (3,)), 1, 1)


def test_real_dice_inside_a_game():
    player = Player.begin("--dice", "paper")
    player.send("duel")
    assert player.play(until="duel.dice")[-1]["decision"]["id"] == "duel.dice"


def test_veils_cover_the_stock_lines(monkeypatch):
    pack, said = LoadedPack(veils=["violence", "body-horror", "death"]), []
    monkeypatch.setattr(pack.stock, "fill", lambda line, names: said.append(line) or "…")
    for seed in range(4):
        for state in (new_duel(foe=Rival(), seed=seed), new_brunch([None, Rival()], seed, 3)):
            Table(state, pack).finish(answers={"duel.death": "yes"})
    assert said and not [line for line in said if pack.veils & set(pack.stock.themes(line))]
    assert pack.stock.themes(next(x for x in pack.stock.lines("duel.injury.earth") if "ribs" in x))


def test_a_misshapen_line_with_themes_is_named(tmp_path):
    (tmp_path / "interludes").mkdir()
    (tmp_path / "interludes" / "bluff.toml").write_text('boast = [{ txt = "A." }]')
    assert "themes = " in check(tmp_path)[0]


@pytest.mark.parametrize("state", [new_duel("hunter", seed=3), brunch("123", "456").state])
def test_an_interlude_keeps_the_protocol(state):
    play_at_random(state, PACK, seed=1)
