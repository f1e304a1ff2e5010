"""Whole games in Chromium, and the parts of play that only a browser has."""

import zipfile
from dataclasses import replace

import pytest

from companion import GamePlan, InterludePlan
from companion.app.play.new_game import store
from tests.support import pages
from tests.web import scenes
from tests.web.driving import answer, go_on, head, move, play_out, press
from tests.web.test_looks import faults_of

pytestmark = pytest.mark.heavy

TWO_FRAMES = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"


def with_interludes():
    """Choose as usual, but go once to brunch and once to a duel."""
    wanted = ["bluff", "duel"]

    def choose(decision):
        return wanted.pop() if decision.id == "action" and wanted else None

    return choose


@pytest.mark.parametrize(
    ("size", "scripts", "plan"),
    [
        ("desk", True, GamePlan(3)),
        ("phone", True, GamePlan(5, "one-evening", location="athanasia")),
        ("phone", False, GamePlan(3, "one-evening", location="farness")),
    ],
    ids=["desk", "phone", "no scripts"],
)
def test_a_whole_game_with_a_brunch_and_a_duel(browse, library, journals, size, scripts, plan):
    session = library.new_game(plan).begin()
    page = browse(size, java_script_enabled=scripts, reduced_motion="reduce")
    answered = play_out(page, session, with_interludes())
    assert {"words", "entry", "bluff.move", "duel.school"} <= set(answered)
    assert session.table.ending and not session.waiting()
    written = [entry for entry in session.entries() if entry.prose]
    assert len(written) >= answered.count("entry") > 10
    assert {entry.prose for entry in written} == {scenes.PROSE}
    assert library.repair().check() == [] and scenes.PROSE in pages(journals)

    page.get_by_role("link", name="Make the book").first.click()
    page.get_by_label("An EPUB").check()
    page.get_by_role("button", name="Bind it").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download it").click(timeout=60_000)
    with zipfile.ZipFile(download.value.path()) as book:
        assert any(b"down to the weir" in book.read(name) for name in book.namelist())


def test_a_first_game_begins_from_the_page_and_explains_itself(browse, library):
    page = browse("phone")
    page.get_by_label("Name", exact=True).fill("Ysolde <b>the Late</b>")
    page.reload()
    page.get_by_role("button", name="Farness").tap()
    page.locator("[value=farness][aria-pressed=true]:focus").wait_for()
    goal = page.get_by_label("The goal")
    for _ in range(5):
        before = page.locator("[name=once]").get_attribute("value")
        page.get_by_role("button", name="Roll again").press("Enter")
        page.locator(f"[name=once][value='{before}']").wait_for(state="detached")
    kept = goal.input_value()
    page.get_by_role("button", name="Begin").tap()
    assert "One sentence is enough" in page.locator(".hint").inner_text()
    assert library.open().table.location.id == "farness"
    wizard = library.open().table.wizard
    assert (wizard.name, wizard.goal) == ("Ysolde <b>the Late</b>", kept)
    page.go_back()
    assert page.get_by_label("Name", exact=True).input_value() != wizard.name


def test_two_people_pass_one_phone_at_brunch(browse, server, library):
    session = library.new_bluff(InterludePlan(["Ash", "Pell"], seed=1), short=True)
    scenes.play(session, "bluff.move")
    page = browse("phone")
    page.goto(f"{server.origin}/g/{session.id}")
    assert "Pass this to" in page.inner_text("main") and not page.locator("main .die").count()
    play_out(page, session)
    assert session.view.winner is not None


def test_words_are_chosen_by_touch(browse, library):
    session = scenes.stopped_at(library, "words")
    words = session.snapshot().words
    page = browse("phone")
    page.locator("[data-word]").nth(5).tap()
    page.get_by_label("One word earlier").tap()
    assert page.locator(".taken").count() == words.count
    move(page, "[data-done]")
    session.refresh()
    assert " ".join(session.table.spells[0].words) == words.run(4)
    assert session.table.spells[0].page == words.page.number


def test_words_are_dragged_moved_by_keys_and_struck_out(browse, library):
    session = scenes.stopped_at(library, "spell.words")
    a, b, c, d, *rest = session.table.spell.words
    page = browse()
    tiles = page.locator(".tile")
    second = tiles.nth(1).bounding_box()
    tiles.first.hover()
    page.mouse.down()
    page.mouse.move(second["x"] + second["width"] - 4, second["y"] + 20, steps=8)
    page.mouse.up()
    tiles.nth(3).press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    tiles.nth(3).click()
    page.reload()
    assert page.locator(".tile[aria-pressed=false]").all_inner_texts() == [c]
    move(page, "[data-done]")
    session.refresh()
    assert session.table.spell.kept == (b, d, a, *rest)


def test_paper_cards_are_named_by_touch(browse, library):
    session = library.new_game(GamePlan(seed=1, paper=True)).begin()
    page = browse("phone")
    for choice in ("QD", "research", "7H"):
        answer(page, session.decision, choice)
        session.refresh()
    assert (session.table.spells[0].face, session.table.hand) == ("QD", ("7H",))


def test_a_turn_by_keyboard_alone(browse, library):
    session = library.new_game(GamePlan(seed=3)).begin()
    page = browse()

    def tab_to(selector):
        before = head(page)
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                page.keyboard.press("Enter")
                return page.locator(f"[name=head][value='{before}']").wait_for(state="detached")
        raise AssertionError(f"Tab never reaches {selector}")

    for selector in ("[value=research]", "[value=JS]", "[data-done]"):
        tab_to(selector)
    assert "Words of power" in page.locator("#said").text_content()
    page.keyboard.type("By keys alone.")
    page.keyboard.press("Control+Enter")
    page.locator("[data-decision=action]").wait_for()
    session.refresh()
    assert session.entries()[-1].prose == "By keys alone."


def test_prompt_caret_and_done_stay_in_sight_above_a_keyboard(browse, game):
    page = browse("phone")
    page.locator("#text").tap()
    page.set_viewport_size({"width": 390, "height": 400})
    page.locator(".typing").wait_for()
    page.keyboard.insert_text(scenes.PROSE * 4)
    boxes = [page.locator(part).bounding_box() for part in (".asking", "#text", "[data-done]")]
    assert all(box["y"] >= 0 and box["y"] + box["height"] <= 400 for box in boxes)
    assert boxes[1]["height"] > 120
    assert page.locator("#text").evaluate("t => t.scrollHeight - t.scrollTop - t.clientHeight") < 30
    move(page, "[data-done]")
    assert not page.locator(".typing").count()


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_cards_turn_unless_motion_is_unwanted(browse, library, motion):
    library.new_game(GamePlan(seed=3)).begin()
    page = browse(reduced_motion=motion)
    move(page, "[value=research]")
    animation = page.locator(".turns").evaluate("card => getComputedStyle(card).animationName")
    assert animation == ("none" if motion == "reduce" else "turn")


def test_the_muse_answers_beside_the_editor(browse, game, library):
    library.change_setting("muse_model", "none")
    page = browse()
    page.locator("#text").fill("The heron had my hat.")
    press(page, "[data-muse]")
    question = page.locator(".muse .offer em").first.inner_text()
    page.locator("#text").press_sequentially(" Again.")
    page.get_by_role("button", name="Put it in my entry").first.click()
    page.locator(".muse").wait_for(state="detached")
    text = page.locator("#text").input_value().replace("'", "’")
    assert text == f"The heron had my hat. Again.\n\n*Muse: {question}*\n\n"


def test_the_oracle_answers_beside_the_editor(browse, game):
    page = browse("phone")
    page.locator("#text").fill("Was the door locked?")
    page.get_by_role("button", name="Oracle").tap()
    page.get_by_role("button", name="Near certain").tap()
    assert page.locator(".oracle-says span").inner_text().startswith(("Yes", "No"))
    assert page.locator("#text").input_value() == "Was the door locked?"


def test_a_long_prompt_leaves_room_to_write(browse, library):
    scenes.located(library, lambda s: s.decision and s.decision.id == "consequence")
    page = browse("phone", reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 660})
    move(page, "[name=answer]:enabled")
    prompt, text, bar = (page.locator(p).bounding_box() for p in (".asking", "#text", ".bar"))
    assert prompt["y"] > 44 and bar["y"] - text["y"] > 100


def test_a_name_stays_in_sight_above_a_keyboard(browse, library):
    scenes.located(library, scenes.at("lore.name"))
    page = browse("phone")
    page.locator("#line").tap()
    page.set_viewport_size({"width": 390, "height": 440})
    page.evaluate(TWO_FRAMES)
    prompt, line, bar = (page.locator(p).bounding_box() for p in ("#question", "#line", ".bar"))
    assert prompt["y"] > 0 and line["y"] + line["height"] <= bar["y"]


def test_the_dial_follows_a_worded_boast_until_the_player_turns_it(browse, server, library):
    session = scenes.play(library.new_bluff(InterludePlan(["Ash"], seed=1)), "bluff.move")
    page = browse("phone")
    page.goto(f"{server.origin}/g/{session.id}")
    go_on(page)
    for words, boast in (("I sold a pair of orcs", "2 orcs"), ("I hexed 3 big trolls", "3 trolls")):
        page.locator("#own-words").fill(words)
        page.get_by_role("button", name=f"Boast: {boast}").wait_for()
    with page.expect_response("**/boast"):
        page.locator("#own-words").fill("For nine long years I have been the terror of dragons")
    page.get_by_role("button", name="Fewer").tap()
    page.locator("#own-words").fill("I hexed four giants")
    page.wait_for_timeout(400)
    move(page, page.get_by_role("button", name="Boast: 2 trolls"))
    session.refresh()
    assert "You open with two trolls." in session.entries()[0].prompt


def test_a_late_reading_does_not_turn_the_dial_under_a_finger(browse, server, library):
    session = scenes.play(library.new_bluff(InterludePlan(["Ash"], seed=1)), "bluff.move")
    page, held = browse(), []
    page.goto(f"{server.origin}/g/{session.id}")
    go_on(page)
    page.route("**/boast", lambda route: held.append(route))
    label = page.locator("[data-done]").inner_text()
    with page.expect_request("**/boast"):
        page.locator("#own-words").fill("I hexed 3 big trolls")
    page.locator("[data-done]").hover()
    page.mouse.down()
    page.wait_for_timeout(100)
    held[0].fulfill(json={"count": 3, "face": 4})
    page.wait_for_timeout(300)
    assert page.locator("[data-done]").inner_text() == label


def in_sight(page, selector):
    """Whether all of something is between the menu and the bar."""
    boxes = [each.bounding_box() for each in page.locator(selector).all()]
    menu, bar = (page.locator(part).bounding_box() for part in ("#head", ".bar:visible"))
    return boxes and all(menu["height"] <= b["y"] <= bar["y"] - b["height"] + 1 for b in boxes)


def test_a_challenge_and_a_throw_are_seen_before_what_follows_them(browse, server, library):
    brunch = scenes.located(library, scenes.at("action"))
    for choice in ("bluff", "short"):
        brunch.answer(choice)
    duel = scenes.play(library.new_duel(InterludePlan(seed=4)), "duel.school")
    page = browse("phone", reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 664})
    for session, control, result in (
        (brunch, "[value=challenge]", ".reckoning"),
        (duel, "[data-done]", "section.duel"),
    ):
        page.goto(f"{server.origin}/g/{session.id}")
        assert page.get_by_text("Wizards boast of the victims").is_visible() == (session is brunch)
        go_on(page)
        assert session is duel or in_sight(page, ".own, .boast")
        move(page, control)
        assert in_sight(page, result)
        go_on(page)
        assert in_sight(page, ".asking")


def test_a_word_is_touched_for_its_meaning(browse, library):
    library.new_game(GamePlan(seed=3)).begin()
    page = browse("phone")
    address = page.url
    page.get_by_role("link", name="Omens").tap()
    box = page.locator(".meaning").bounding_box()
    assert "A joker" in page.locator(".meaning").inner_text() and page.url == address
    assert 0 <= box["x"] <= 390 - box["width"] and "A joker" in page.text_content("#said")
    page.keyboard.press("Escape")
    assert not page.locator(".meaning").count()


def test_ten_words_are_all_in_sight_and_other_rows_stay_under_a_drag(browse, library):
    first = scenes.stopped_at(library, "spell.words")
    line = "an unaccountable lantern of everlasting winter burns green beneath abbeys"
    words = tuple(line.split())
    spells = tuple(replace(spell, words=words, kept=words) for spell in first.state.spells)
    store(first.folder, first.settings, "Ysolde", replace(first.state, spells=spells), [])
    page = browse(reduced_motion="reduce", size="phone")
    page.set_viewport_size({"width": 390, "height": 664})
    page.reload()
    page.evaluate(TWO_FRAMES)
    assert in_sight(page, "#how, .tile")
    tiles = page.locator(".tile")
    stays, target = tiles.first.bounding_box(), tiles.last.bounding_box()
    tiles.nth(1).hover()
    page.mouse.down()
    page.mouse.move(target["x"] + 20, target["y"] + 20, steps=8)
    assert tiles.first.bounding_box() == stays
    page.mouse.up()
    assert tiles.all_inner_texts().index("unaccountable") > 5


def test_choosing_words_scrolls_nothing_and_the_focus_is_in_sight(browse, library):
    session = scenes.stopped_at(library, "research.place")
    page = browse()
    page.set_viewport_size({"width": 1280, "height": 600})
    answer(page, session.decision)
    assert page.locator("[data-words]").count() and in_sight(page, ":focus")
    page.set_viewport_size({"width": 390, "height": 560})
    page.locator(".suggestions").evaluate("each => each.scrollIntoView({ block: 'start' })")
    top = page.evaluate("scrollY")
    for suggestion in page.locator(".suggestion").all():
        suggestion.click()
        assert (page.evaluate("scrollY"), suggestion.get_attribute("aria-pressed")) == (top, "true")


@pytest.mark.parametrize(
    "lacks", ["AbortSignal.timeout", "HTMLFormElement.prototype.requestSubmit"]
)
def test_a_browser_that_is_too_old_plays_by_plain_forms(browse, game, lacks):
    page = browse("phone")
    page.add_init_script(f"delete {lacks}")
    page.reload()
    assert not page.locator("html.scripts").count()
    page.locator("textarea").fill("Written on an old phone.")
    move(page, "[data-done]")
    game.refresh()
    assert game.entries()[-1].prose == "Written on an old phone."


def test_axe_finds_nothing_in_what_a_tap_brings_up(browse, server, library):
    session = scenes.stopped_at(library, "bluff.move", action="bluff")
    page = browse("phone", reduced_motion="reduce")
    go_on(page)
    page.get_by_role("link", name="Rules", exact=True).tap()
    assert page.locator(".meaning").is_visible() and faults_of(page) == []
    page.goto(f"{server.origin}/g/{session.id}/sketch")
    page.locator("dialog").evaluate("asking => asking.showModal()")
    assert faults_of(page) == []


def test_consorts_result_stays_in_sight_however_long_the_prompt(browse, library):
    scenes.located(library, scenes.at("action"))
    page = browse("phone", reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 520})
    move(page, "[value=consort]")
    page.evaluate(TWO_FRAMES)
    menu, result = (page.locator(part).bounding_box() for part in ("#head", ".happened"))
    assert page.evaluate("scrollY") > 0
    assert result["y"] >= max(0, menu["y"] + menu["height"])


def test_the_last_dice_of_a_brunch_are_in_sight(browse, library):
    session = scenes.stopped_at(library, "bluff.move", action="bluff")
    while session.decision.id == "bluff.move":
        session.answer("challenge" if session.table.interlude.standing else "1 goblin")
    page = browse("phone", reduced_motion="reduce")
    page.locator(".go-on").wait_for()
    page.evaluate(TWO_FRAMES)
    menu, dice, bar = (
        page.locator(p).first.bounding_box() for p in ("#head", ".reckoning", ".go-on")
    )
    assert menu["y"] + menu["height"] <= dice["y"] < bar["y"] - dice["height"]


def test_the_faces_of_a_boast_keep_within_the_margins(browse, library):
    scenes.stopped_at(library, "bluff.move", action="bluff")
    page = browse("phone", reduced_motion="reduce")
    for width in (320, 370, 390):
        page.set_viewport_size({"width": width, "height": 844})
        go_on(page)
        faces, table = (page.locator(each).bounding_box() for each in (".victims", ".brunch"))
        assert faces["x"] + faces["width"] <= table["x"] + table["width"] + 0.5
