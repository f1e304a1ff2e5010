"""The drawing pad, in Chromium: mouse, pen and touch, lost connections, and the printed strokes."""

import cmath
import json
import math

import pytest

from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing, Scan, Stroke
from tests.drawing.reading import stroked_paths
from tests.web import scenes
from tests.web.driving import move

pytestmark = pytest.mark.heavy


def opened(page):
    page.locator("[data-act=redo]:disabled").wait_for()
    return page


def pad_of(game, page, number=1):
    page.goto(f"{page.url.partition('/g/')[0]}/g/{game.id}/spells/{number}/draw")
    return opened(page)


def on_pad(page, *points):
    """Points are given from the pad's middle, with 1 at the nearest edge."""
    box = page.locator("canvas").bounding_box()
    middle = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    spots = (middle + point * min(box["width"], box["height"]) / 2 for point in points)
    return [{"x": spot.real, "y": spot.imag} for spot in spots]


def arc(middle, radius, steps=8):
    return [middle + cmath.rect(radius, math.pi * i / steps) for i in range(steps + 1)]


def with_mouse(page, points):
    first, *others = on_pad(page, *points)
    page.mouse.move(**first)
    page.mouse.down()
    for spot in others:
        page.mouse.move(**spot)
    page.mouse.up()


def with_touch(page, *fingers, radius=8):
    """Each finger is a list of points. They land together, and move together."""
    device = page.context.new_cdp_session(page)
    trails = zip(*(on_pad(page, *points) for points in fingers), strict=True)
    for step, spots in enumerate(trails):
        touches = [s | {"id": i, "radiusX": radius, "radiusY": radius} for i, s in enumerate(spots)]
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def with_pen(page, points, forces):
    device = page.context.new_cdp_session(page)
    kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 2), "mouseReleased"]
    for kind, spot, force in zip(kinds, on_pad(page, *points), forces, strict=True):
        held = {"pointerType": "pen", "button": "left", "buttons": 1, "force": force}
        device.send("Input.dispatchMouseEvent", {"type": kind, **spot, **held})


def use(page, *tools):
    for tool in tools:
        page.locator(f"[data-act={tool}]").click()


def kept(page, game, number=1):
    page.locator("[data-done]").click()
    page.locator("[data-pad]").wait_for(state="detached")
    game.refresh()
    return drawing_files.load(game.state.spell(number).drawing, game.journals)


def test_a_mouse_draws_an_ornament_at_each_vertex_and_the_pdf_has_its_strokes(library, browse):
    game = scenes.stopped_at(library, "glyph.ornament")
    spell, page = game.table.spell, browse()
    page.get_by_text("Draw it yourself").click()
    use(opened(page), "red", "symmetry")
    with_mouse(page, arc(-0.8j, 0.1))
    use(page, "black", "symmetry")
    with_mouse(page, [-0.3, -0.1, 0.1, 0.3])
    with_mouse(page, arc(0.3j, 0.1))
    use(page, "undo", "erase")
    with_mouse(page, [-0.1j, 0.1j])
    drawing, count = kept(page, game, spell.number), spell.target - 8
    assert [stroke.red for stroke in drawing.strokes] == [True] * count + [False] * 2
    starts = [complex(*stroke.numbers[:2]) for stroke in drawing.strokes[:count]]
    assert starts[1] == pytest.approx(starts[0] * cmath.rect(1, math.tau / count), abs=2)
    assert game.state.spell(spell.number).ornaments[-1].kind == "own"
    assert page.locator("[data-decision]").get_attribute("data-decision") == game.decision.id
    printed = stroked_paths(game.export("pdf").path)
    assert all(complex(*stroke.numbers[:2]) * 2 in printed for stroke in drawing.strokes)


def test_a_finger_and_a_pen_draw_but_a_palm_and_a_pinch_do_not(game, browse):
    page = pad_of(game, browse("phone"))
    with_touch(page, [0.5j, 0.2j, -0.1j, -0.6j])
    with_touch(page, arc(0.5, 0.2), radius=45)
    with_touch(page, [-0.1, -0.2, -0.4], [0.1, 0.2, 0.4])
    assert page.locator("[data-act=further]").is_enabled()
    assert page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]
    with_pen(page, arc(0, 0.5), [0.1] * 3 + [1] * 5 + [0])
    with_touch(page, arc(0.5, 0.2))  # the hand that holds the pen
    page.get_by_text("Only my lines").click()
    drawing = kept(page, game)
    finger, pen = drawing.strokes
    assert drawing.alone and max(pen.numbers[2::3]) > 3 * pen.numbers[2]
    assert max(map(abs, pen.numbers[::3])) < max(map(abs, finger.numbers[1::3])) / 2  # zoomed in
    printed = stroked_paths(game.export("pdf").path)
    assert all(complex(*stroke.numbers[:2]) * 2 in printed for stroke in drawing.strokes)


def test_a_half_made_drawing_survives_a_lost_connection_a_reload_and_another_browser(game, browse):
    page = pad_of(game, browse())
    page.route("**/draft", lambda route: route.abort())
    with_mouse(page, arc(0, 0.3, 3))
    page.get_by_text("Draw on: your strokes are kept").wait_for()
    page.reload()
    page.unroute("**/draft")
    with_mouse(opened(page), arc(0, 0.5, 3))
    page.get_by_text("Draft saved").wait_for()
    assert page.evaluate("Object.keys(localStorage)") == []
    assert len(kept(pad_of(game, browse()), game).strokes) == 2
    assert json.loads(pad_of(game, page).get_attribute(".pad", "data-pad"))["draft"] is None


def test_a_sketch_joins_the_words_that_were_being_written(game, browse):
    page = browse()
    page.locator("#text").fill("It looked like this.")
    page.locator("[data-sketch]").click()
    with_mouse(opened(page), arc(0, 0.3))
    page.locator("[data-done]").click()
    page.locator(".thumbnails img").wait_for()
    assert page.locator("#text").input_value() == "It looked like this."
    assert page.locator("[name=attached]").get_attribute("value").startswith("drawings/")


def test_the_tools_labels_stand_apart(library, browse):
    scenes.stopped_at(library, "glyph.ornament")
    page = browse()
    page.get_by_text("Draw it yourself").click()
    spilling = """tools => tools.filter((tool) => {
        const range = document.createRange();
        range.selectNodeContents(tool);
        return range.getBoundingClientRect().width > tool.getBoundingClientRect().width;
    }).map((tool) => tool.textContent)"""
    for width in (320, 390, 768, 1440):
        opened(page).set_viewport_size({"width": width, "height": 900})
        assert page.locator(".pad .tools .tool").evaluate_all(spilling) == [], width


def test_a_flat_finger_on_an_iphone_draws_and_a_palm_does_not(game, browse):
    page = browse("phone")
    page.add_init_script("Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer' })")
    pad_of(game, page)
    for radius in (50, 65, 110):
        with_touch(page, arc(0, 0.5), radius=radius)
    assert len(kept(page, game).strokes) == 2


@pytest.mark.parametrize("reloads", [True, False], ids=["come back to", "left open"])
def test_an_unkept_stroke_takes_no_photograph_off_the_glyph(game, browse, reloads):
    page, photograph = pad_of(game, browse()), Scan(scenes.PNG, (-900, -900, 900, 900), 1200)
    with_mouse(page, arc(0, 0.3, 3))
    page.get_by_text("Draft saved").wait_for()
    game.set_drawing(1, Drawing(scan=photograph))
    if reloads:
        pad_of(game, page).locator("[data-scan]").wait_for()
    with_mouse(page, arc(0, 0.5, 3))
    drawing = kept(page, game)
    assert (len(drawing.strokes), drawing.scan) == (2, photograph)


def test_two_tabs_come_to_one_drawing(game, browse):
    first, second = (pad_of(game, browse()) for _ in range(2))
    with_mouse(first, arc(0, 0.3, 3))
    first.get_by_text("Draft saved").wait_for()
    with_mouse(second, arc(0, 0.5, 3))
    second.get_by_text("Both changes are kept").wait_for()
    with_mouse(second, arc(0, 0.7, 3))
    second.get_by_text("Both changes are kept").wait_for(state="hidden")
    assert len(kept(second, game).strokes) == 3


def test_a_sketch_that_is_abandoned_stays_with_its_own_entry(game, browse):
    def sketching(address):
        page.goto(address)
        page.locator("[data-sketch]").click()
        return opened(page).locator("[data-act=undo]").is_enabled()

    page = browse()
    prompt = page.url
    assert not sketching(prompt)
    with_mouse(page, arc(0, 0.3, 3))
    assert not sketching(f"{prompt}/write") and sketching(prompt)


def test_the_centre_opens_large_and_nothing_moves_under_the_hand(library, browse):
    game = scenes.stopped_at(library, "glyph.centre")
    spell = game.table.spell
    game.set_drawing(spell.number, Drawing((Stroke(True, (0, -5000, 60)),)))
    page = pad_of(game, browse("phone"), spell.number)
    places = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    before = page.locator("canvas, .pad .tool").evaluate_all(places)
    use(page, "symmetry", "nib")
    with_touch(page, [-0.6, -0.3, 0.3, 0.6])
    page.get_by_text("Draft saved").wait_for()
    assert page.locator("canvas, .pad .tool").evaluate_all(places) == before
    assert max(map(abs, kept(page, game, spell.number).strokes[1].numbers[::3])) < 980


def test_symmetry_outlasts_a_reload_clear_asks_and_undo_gives_the_drawing_back(library, browse):
    game = scenes.stopped_at(library, "glyph.ornament")
    spell, page = game.table.spell, browse()
    use(pad_of(game, page, spell.number), "symmetry")
    for radius in (0.1, 0.2, 0.3):
        with_mouse(page, arc(-0.5j, radius, 3))
    page.reload()
    assert opened(page).locator("[data-act=symmetry]").get_attribute("aria-pressed") == "true"
    use(page, "undo", "clear")
    page.get_by_role("button", name="No, leave it").click()
    page.locator("body").dispatch_event("keydown", {"key": "я", "code": "KeyZ", "ctrlKey": True})
    # Neither is an undo: AltGr types the Polish ż, and Dvorak has a semicolon on this key.
    for key in ({"key": "ż", "altKey": True}, {"key": ";"}):
        page.locator("body").dispatch_event("keydown", {"code": "KeyZ", "ctrlKey": True} | key)
    use(page, "clear", "clear-all")
    assert page.locator("[data-act=clear]").is_disabled()
    use(page, "undo")
    drawing = kept(page, game, spell.number)
    assert len(drawing.strokes) == spell.target - 8

    move(page, "[value=undo]")
    page.get_by_text("Draw it yourself").click()
    page.get_by_text("Your draft is back").wait_for()
    assert kept(page, game, spell.number) == drawing
