"""Play in a real browser, by the controls that a player would use."""

from itertools import cycle

from tests.web.scenes import PROSE

_SPOTS = cycle((8, 44, 80))  # a second tap on the very same spot would be taken for a double tap


def press(page, target):
    control = page.locator(target).first if isinstance(target, str) else target
    box = control.bounding_box()
    spot = {"x": min(next(_SPOTS), box["width"] - 6), "y": box["height"] / 2}
    touch = page.viewport_size["width"] < 500
    (control.tap if touch else control.click)(position=spot)


def head(page):
    return page.locator("[name=head]").get_attribute("value")


def move(page, target):
    """Press a control, agree if asked, and wait for the next decision."""
    before = head(page)
    moved = page.locator(f"[name=head]:not([value='{before}']), .error")
    for control in (target, "[name=sure]"):
        for _ in range(3):
            press(page, control)
            if not page.locator(
                f"form:not([aria-busy=true]) [name=head][value='{before}']"
            ).count():
                break
            page.wait_for_timeout(400)
            if moved.count() or page.locator("[name=sure]").count():
                break
        moved.or_(page.locator("[name=sure]")).first.wait_for(state="attached")
        if moved.count():
            break
    assert page.locator(".error").all_inner_texts() == []


def answer(page, decision, choice=None):
    """Give the usual answer to the decision on the page."""
    choice = decision.default if choice is None else choice
    assert page.locator("[data-decision]").get_attribute("data-decision") == decision.id
    if decision.prose:
        page.locator("#text").fill(PROSE)
    elif decision.kind != "text" or choice == "challenge":
        return move(page, f"[name=answer][value='{choice}']")
    move(page, "[data-done]")


def play_out(page, session, choose=lambda decision: None):
    """Play to the end. Gives the id of each decision that was answered."""
    answered = []
    while decision := session.decision:
        if page.locator("[value=take]").count():
            page.wait_for_timeout(400)
            press(page, "[value=take]")
            page.locator("[value=take]").wait_for(state="detached")
        choice = choose(decision)
        answer(page, decision, choice)
        answered.append(decision.id)
        session.refresh()
    page.locator("[data-ended]").wait_for()
    return answered
