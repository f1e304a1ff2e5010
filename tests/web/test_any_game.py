"""Whatever is chosen, in any kind of game, every page can be shown."""

import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion import GamePlan, InterludePlan
from companion.glyph import letter_outlines, typeface
from tests.support import mostly_heavy
from tests.web import scenes

MOVES = 120
SIDE_PAGES = ("spells", "cast", "lore", "journal", "recap", "unsaved", "scene", "write", "book")
GAMES = {
    "classic": lambda library: library.new_game(GamePlan(1, "gentle")).begin(),
    "paper": lambda library: library.new_game(GamePlan(2, paper=True)).begin(),
    "located": lambda library: library.new_game(GamePlan(3, location="farness")).begin(),
    "brunch": lambda library: library.new_bluff(InterludePlan(["Ash", "Pell"], seed=1), short=True),
    "duel": lambda library: library.new_duel(InterludePlan(seed=1)),
}


def any_answer(session, chance):
    decision = session.decision
    if decision.prose:
        return chance.choice((scenes.PROSE, "I met [[Old Pell]].", ""))
    if decision.kind == "card":
        view = session.table
        faces = decision.title == "The face deck"
        return chance.choice((view.unseen_faces or view.under[:1]) if faces else view.unseen)
    allowed = [o.id for o in decision.options if o.enabled and o.id != "retire"]
    return chance.choice(allowed) if decision.kind == "pick" else decision.default


@pytest.mark.parametrize("kind", mostly_heavy(GAMES))
def test_every_decision_of_a_game_played_at_random_is_shown(client, library, kind):
    session, chance = GAMES[kind](library), random.Random(kind)
    for move in range(MOVES):
        page = client.get(f"/g/{session.id}")
        assert page.status == 200 and page.value("head") == session.head
        if not session.decision:
            break
        if 'value="take"' in page.html:
            assert page.send(do="take").status == 200
        if session.view.kind == "grimoire" and move % 4 == 0:
            side = SIDE_PAGES[move // 4 % len(SIDE_PAGES)]
            assert client.get(f"/g/{session.id}/{side}").status == 200
        session.answer(any_answer(session, chance))


def test_a_page_of_words_opens_its_quotations_the_right_way(client, library):
    session = scenes.stopped_at(library, "words")
    while not (text := session.snapshot().words.page.text).startswith('"'):
        session.turn_page()
    assert f"“{text[1:4]}" in client.get("/").text


def test_many_pictures_can_be_lettered_at_once():
    letters = "ÉÀÜÑÇØÅÞ"
    alone = [letter_outlines.outline(letter, typeface.REGULAR) for letter in letters]
    typeface.font.cache_clear()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        typeface.font(typeface.REGULAR)
        with ThreadPoolExecutor(len(letters)) as pool:
            assert list(pool.map(letter_outlines.outline, letters, [typeface.REGULAR] * 8)) == alone
    finally:
        sys.setswitchinterval(usual)


@pytest.mark.heavy
def test_a_book_that_was_never_read_is_read_while_the_player_writes(server, client, home):
    shutil.rmtree(home / "cache" / "books")
    client.get("/new").send("/new", book="tempest")
    for _ in range(1500):
        if read := list(home.glob("cache/books/*.sqlite")):
            break
        time.sleep(0.1)
    assert len(read) == 1
