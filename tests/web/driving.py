"""Play in a real browser, by the controls that a player would use."""

import time
from collections import deque
from itertools import cycle

from tests.web.scenes import PROSE

# A second tap on the same spot, within 0.4 s, would be taken for a double tap.
_DOUBLE_TAP = 0.45
_SPOTS = cycle((8, 44, 80))
_recent = deque(maxlen=8)  # the x and the time of each press


def outwait_double_tap():
    time.sleep(_DOUBLE_TAP)


def press(page, target):
    control = page.locator(target).first if isinstance(target, str) else target
    box = control.bounding_box()
    spot = {"x": min(next(_SPOTS), box["width"] - 6), "y": box["height"] / 2}
    x = box["x"] + spot["x"]
    # The page compares a tap with the last that sent a form, which need not be the last of all.
    last_near = max((when for where, when in _recent if abs(x - where) < 30), default=0)
    time.sleep(max(0, last_near + _DOUBLE_TAP - time.monotonic()))
    touch = page.viewport_size["width"] < 500
    (control.tap if touch else control.click)(position=spot)
    _recent.append((x, time.monotonic()))


def head(page):
    return page.locator("[name=head]").get_attribute("value")


def move(page, target):
    """Press a control, agree if asked, and wait for the next decision."""
    moved = page.locator(f"[name=head]:not([value='{head(page)}']), .error")
    sure = page.locator("[name=sure]")
    press(page, target)
    moved.or_(sure).first.wait_for(state="attached")
    if sure.count():
        press(page, sure)
        moved.first.wait_for(state="attached")
    page.wait_for_load_state("domcontentloaded")
    assert page.locator(".error").all_inner_texts() == []


def go_on(page):
    """Go past a throw of the dice, if that has the screen to itself."""
    if page.locator(".go-on").count():
        press(page, ".go-on button")
        outwait_double_tap()


def answer(page, decision, choice=None):
    """Give the usual answer to the decision on the page."""
    choice = decision.default if choice is None else choice
    assert page.locator("[data-decision]").get_attribute("data-decision") == decision.id
    go_on(page)
    if page.locator("[data-round]").count():
        page.locator("#roleplay").fill(PROSE)
    elif decision.prose:
        page.locator("#text").fill(PROSE)
    elif decision.kind != "text" or choice == "challenge":
        return move(page, f"[name=answer][value='{choice}']")
    move(page, "[data-done]")


def play_out(page, session, choose=lambda decision: None):
    """Play to the end. Gives the id of each decision that was answered."""
    answered = []
    while decision := session.decision:
        if page.locator("[value=take]").count():
            press(page, "[value=take]")
            page.locator("[value=take]").wait_for(state="detached")
        choice = choose(decision)
        answer(page, decision, choice)
        answered.append(decision.id)
        session.refresh()
    page.locator("[data-ended]").wait_for()
    return answered
