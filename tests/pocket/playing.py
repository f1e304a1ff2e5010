"""What a player does in the game inside a browser."""

from tests.pocket.hosting import until
from tests.web.driving import move, outwait_double_tap, press

_SWAPPED = "() => { window.shown = false; document.addEventListener('shown', () => { window.shown = true }, { once: true }) }"  # noqa: E501


def leading_on(page, action):
    """Do something, and wait for the page that it leads to."""
    page.evaluate(_SWAPPED)
    action()
    until(page, "window.shown")
    return page


def tap(page, name, role="button"):
    outwait_double_tap()
    return leading_on(page, page.get_by_role(role, name=name).first.tap)


def visit(page, address):
    if page.url.partition("#")[2] == address:
        visit(page, "/contents")
    return leading_on(page, lambda: page.evaluate("to => { location.hash = to }", address))


def game_address(page):
    return "/g/" + page.url.partition("#/g/")[2].partition("/")[0]


def begin(phone):
    """A first visit, as far as the first prompt."""
    page = tap(phone.first_visit(), "Begin")
    page.locator("#text").wait_for()
    outwait_double_tap()
    return page


def write(page, text):
    page.locator("#text").fill(text)
    move(page, "[data-done]")


def write_freely(page, text):
    visit(page, f"{game_address(page)}/write").locator("#text").fill(text)
    outwait_double_tap()
    return leading_on(page, lambda: press(page, "[data-done]"))


def journal(page):
    return visit(page, f"{game_address(page)}/journal").inner_text("main")


def saved(page, control, folder):
    """Press something that gives a download, and give the file."""
    outwait_double_tap()
    with page.expect_download() as download:
        control.tap()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def result(page, folder):
    """The file that a job has made."""
    assert "It is ready" in page.text_content("main"), page.inner_text("main")
    return saved(page, page.get_by_role("link", name="Download it"), folder)


def offer_backup(page, path):
    visit(page, "/backup").locator("[type=file]").set_input_files(path)
    return tap(page, "Look into it")


def restore(page, path):
    return tap(offer_backup(page, path), "Restore it")


def pictures_load(page):
    """Whether every picture that is in sight could be drawn."""
    images = "[...document.images].filter((each) => each.src && each.checkVisibility())"
    page.evaluate(f"{images}.forEach((each) => {{ each.loading = 'eager' }})")
    until(page, f"{images}.every((each) => each.complete)")
    return page.evaluate(f"{images}.every((each) => each.naturalWidth)")
