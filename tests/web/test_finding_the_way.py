"""Getting about the journal: the game that a tab is in, search, and the calendar."""

from datetime import date

from companion import GamePlan, InterludePlan, Library
from tests.support import grimoire
from tests.web.in_process import QuietComputer, in_this_process


def test_each_tab_stays_in_its_own_game_and_a_restart_forgets_none(library, client):
    first, second = (library.new_game(GamePlan(seed=seed)).begin() for seed in (1, 2))
    more = next(link for link in client.get(f"/g/{first.id}").parsed.links if "/contents" in link)
    client.get(f"/g/{second.id}")
    contents = client.get(more)
    settings = next(link for link in contents.parsed.links if link.startswith("/settings"))
    search = client.get("/search?q=ink", Referer=f"http://127.0.0.1/g/{first.id}/journal")
    for page in (contents, client.get(settings), search):
        assert f"/g/{first.id}/write" in page.parsed.links and second.id not in page.html
    duel = library.new_duel(InterludePlan(seed=4))
    with in_this_process(Library(host=QuietComputer())) as restarted:
        assert f"/g/{first.id}/write" in restarted.get(more).parsed.links
        assert f"/g/{second.id}/write" in restarted.get("/contents").parsed.links
        links = restarted.get(f"/contents?game={duel.id}").parsed.links
        assert f"/g/{duel.id}" in links and f"/g/{duel.id}/write" not in links


def test_search_shows_an_entry_as_the_journal_does(journals, client):
    first = Library(journals, night=date(2026, 11, 3)).new_game(GamePlan(seed=1)).begin()
    first.write("The heron ate my hat.")
    later = Library(journals, night=date(2026, 12, 5))
    session = later.open()
    now = "==The heron== ate [[Old Pell|Pell]]'s *boot*. %%It was mine.%%"
    session.write(now, session.entries()[-1])
    (present,), (old,) = later.search("heron"), later.search("hat")
    assert present.excerpt == "The heron ate Pell's boot. %%It was mine.%%" and not present.earlier
    assert old.earlier and old.night == present.night == date(2026, 11, 3)
    assert later.search("boot", since=date(2026, 12, 1)) == []
    assert "an earlier wording" in client.get("/search?q=hat").text
    assert "An earlier wording" in grimoire("search", "hat").out
    page = client.get("/search?q=mine")
    assert '<span class="private">It was <mark>mine</mark>.</span>' in page.html
    assert "earlier wording" not in page.text


def test_the_calendar_leads_to_each_night_written(journals, client):
    nights = [date(2026, 9, 30), date(2026, 11, 1), date(2026, 11, 30), date(2027, 1, 2)]
    game = Library(journals, night=nights[0]).new_game(GamePlan(seed=1)).begin()
    for night in nights:
        Library(journals, night=night).open().write("Ink.")
    page = client.get(f"/g/{game.id}/journal?night=2026-11-30")
    rows = page.html.split("<tbody>")[1].split("</tbody>")[0].split("<tr>")[1:]
    first, last = rows[0].split("<td>")[1:], rows[-1].split("<td>")[1:]
    assert "night=2026-11-01" in first[6] and "night=2026-11-30" in last[0]  # Sunday; Monday
    assert "aria-current" in last[0] and "".join(rows).count("<a ") == 2
    turns = {given.get("aria-label"): given.get("href", "") for _, given in page.parsed.tags}
    assert "night=2026-09-30" in turns["September 2026"]
    assert "night=2027-01-02" in turns["January 2027"]
