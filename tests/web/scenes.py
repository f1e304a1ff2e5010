"""Games stopped at every kind of decision, and the address of every other page."""

import base64
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path
from urllib.parse import quote

from companion import GamePlan, InterludePlan, Library
from companion.app.play.last_move import last_move
from companion.app.play.new_game import store
from companion.app.shelf import uploads
from companion.app.writing.attachments import Attachment, with_picture
from companion.app.writing.editor_drafts import FREE, EditorDrafts, at_head
from companion.rules import games
from companion.rules.engine import cards
from companion.rules.grimoire.cast.slots import vacated
from companion.rules.grimoire.spell import Ornament, Spell
from companion.rules.grimoire.story.lore_edits import LoreChange

ROOT = Path(__file__).parents[2]
WON = ROOT / "tests" / "formats" / "1" / "example"
LONG_NAME = "Hieronyma Featherstonehaugh-Cholmondeley of the Nineteen Unreturned Lanterns"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGOYrCzxHwAD6QHOnR4LXwAAAABJRU5ErkJggg=="
)
PROSE = (
    "I went down to the weir after dark, with the lamp turned low. The heron was there before me, "
    "as it always is, standing in its own reflection like a bill that has not been paid.\n\n"
    '"You are late," it did not say. ==I have never been so thoroughly not spoken to.=='
)


def play(session, until, **answers):
    """Answer as usual until a decision has this id. Gives nothing if the game ends first."""
    while (decision := session.decision) and decision.id != until:
        usual = PROSE if decision.prose else decision.default
        wanted = answers.get(decision.id.replace(".", "_"))
        allowed = not decision.options or wanted in [o.id for o in decision.options if o.enabled]
        session.answer(wanted if wanted is not None and allowed else usual)
    return session if decision or until is None else None


def stopped_at(library, until, plan=None, name=None, **answers):
    for seed in range(3, 40):
        new = library.new_game(replace(plan or GamePlan(rules="gentle"), seed=seed))
        session = new.begin(new.roll(name))
        if play(session, until, **answers):
            return session
    raise AssertionError(f"No game came to {until}")


NAMES = ("the Salt Loft", "Old Pell", "my mother's thimble", "Weir Lane", "the ferryman's hat")
LOCATED = GamePlan(rules="gentle", location="athanasia")


def located(library, until, seeds=range(3, 40)):
    """A located game in which all lore is named, stopped when `until(session)` holds."""
    for seed in seeds:
        session = library.new_game(replace(LOCATED, seed=seed)).begin()
        names = iter(NAMES)
        while (decision := session.decision) and not until(session):
            if decision.id == "lore.name":
                session.answer(next(names, ""))
            else:
                session.answer(
                    f"{PROSE} The Salt Loft was cold." if decision.prose else decision.default
                )
        if until(session):
            return session
    raise AssertionError("No game came to that")


def at(id):
    return lambda session: session.decision and session.decision.id == id


def located_scenes(library):
    def recalls(session):
        return at("entry")(session) and "You wrote: “" in session.decision.prompt

    def told(type):
        return lambda session: last_move(session).event(type)

    stops = {
        id: at(id)
        for id in ("lore.name", "lore.condition", "trial.spell", "spell.name", "slot.name")
    }
    stops |= {id: at(id) for id in ("working.call", "working.face", "working.card")}
    stops["offer"] = lambda session: at("entry")(session) and session.table.callbacks
    stops |= {"opening": at("entry"), "recall": recalls, "cast-spell": at("trial.spell")}
    stops |= {"act": told("act"), "omen": told("omen"), "read-back": told("read.back")}
    stops["echo"] = lambda session: session.snapshot().echo
    stops["sources"] = lambda session: at("quest.source")(session) and session.table.discard
    stops["stop"] = lambda session: at("entry")(session) and session.table.stops
    stops["closed"] = lambda session: session.decision is None
    sessions = {name: located(library, until) for name, until in stops.items()}
    sessions["duel-terms"] = play(located(library, at("action")), "duel.rules", action="duel")
    sessions["cast-spell"].answer(sessions["cast-spell"].decision.options[0].id)
    sessions["offer"].write("The Salt Loft burned down last night, with all my boots in it.")
    sessions["closed"].change_lore(LoreChange("add", LONG_NAME, "person"))
    return sessions


def crowded(library):
    """Twelve open spells, long names, and writing in other scripts."""
    new = library.new_game(GamePlan(seed=1))
    sheet = new.roll(LONG_NAME).edited("goal", "to find out " + "and find out again " * 12)
    for suit in ("hearts", "diamonds", "clubs", "spades"):
        sheet = sheet.edited(f"{suit}.name", f"{suit.title()} {LONG_NAME}")
    sheet = sheet.edited("hearts.value", "Antidisestablishmentarianism")
    first = new.begin(sheet)
    words = ("incomprehensible", "and", "everlasting", "lamentations")
    spells = tuple(
        Spell(face, n, held, words, ornaments=(Ornament(held[2], "stars"),) * (n % 2))
        for n, face in enumerate(cards.FACES, 1)
        for held in [tuple(rank + face[-1] for rank in ("4", "A", "2"))]
    )
    state = replace(first.state, spells=spells, faces=(), discard=cards.NUMBERS[4:10], coin=12)
    session = store(first.folder, first.settings, LONG_NAME, state, [])
    assert games.pending(state).id == "action"
    session.write(
        "كان يا ما كان، في قديم الزمان، ساحر نسي اسمه.\n\n月が出た。%%A secret.%% " + "w" * 90
    )
    session.write(PROSE)
    return session


def meeting(library):
    """A game that asks for a new friend's pronouns."""
    first = library.new_game(GamePlan(seed=1)).begin()
    state = vacated(first.state, "H")
    return play(
        store(first.folder, first.settings, "Ysolde", state, []), "slot.pronouns", action="meet"
    )


def located_meeting(library):
    """A located game that asks for a new friend's name, and the rest on the same screen."""
    first = located(library, at("action"))
    session = store(first.folder, first.settings, "Ysolde", vacated(first.state, "H"), [])
    return play(session, "slot.name", action="meet", slot_who="new")


def every_page(journals):
    """By a name, each page that can be reached by its address."""
    shutil.copytree(WON, journals, dirs_exist_ok=True)
    library = Library(journals, night=date(2026, 12, 25))
    example = library.open("Idris Fenugreek")
    stops = ["action", "research.place", "words", "entry", "consequence", "quest.card"]
    stops += ["glyph.ornament", "spell.words", "spell.effect", "spell.name", "glyph.centre"]
    stops += ["quest.source", "quest.add"]
    sessions = {stop: stopped_at(library, stop) for stop in stops}
    sessions["ceremony"] = stopped_at(library, "glyph.centre")
    sessions["ceremony"].answer("flame")
    sessions["picture"] = stopped_at(library, "glyph.picture", glyph_centre="picture")
    sessions["faces"] = stopped_at(library, "card", GamePlan(paper=True))
    sessions["deck"] = stopped_at(library, "card", GamePlan(paper=True))
    for answer in ("QD", "research"):
        sessions["deck"].answer(answer)
    sessions["brunch"] = stopped_at(library, "bluff.move", action="bluff")
    sessions["challenged"] = play(
        library.new_bluff(InterludePlan([LONG_NAME], seed=2), rivals=5), "bluff.move"
    )
    while not sessions["challenged"].view.reckonings:
        sessions["challenged"].answer(sessions["challenged"].decision.default)
    two = InterludePlan(["Ash", "Pell"], seed=1)
    sessions["hand-over"] = play(library.new_bluff(two), "bluff.move")
    sessions["duel"] = stopped_at(library, "duel.school", action="duel")
    alone = InterludePlan(seed=4)
    sessions["thrown"] = play(library.new_duel(alone), "duel.account")
    sessions["round"] = play(library.new_duel(alone, throw="sum"), "duel.school")
    sessions["schools"] = library.new_duel(alone, variants=["specialist"])
    sessions["duel-over"] = play(library.new_duel(alone), None)
    sessions["crowded"] = crowd = crowded(library)
    sessions["stray"] = stray = stopped_at(library, "entry")
    stray.answer("")
    EditorDrafts(stray).keep(FREE, "The ferryman had kept my hat, and I had not the heart to ask.")
    sessions["pictured"] = pictured = stopped_at(library, "entry")
    moth = Attachment("moth.png", (ROOT / "docs/pictures/phone.png").read_bytes())
    EditorDrafts(pictured).keep(
        at_head(pictured.head), with_picture(PROSE, moth, journals, pictured.host) + "So it was."
    )
    secret = stopped_at(library, "entry")
    secret.answer("I fed the heron. %%It is my sister.%% Then I slept.")
    secret.write("It is my sister. I am sure of it now. %%Tell nobody")
    sessions["pronouns"] = meeting(library)
    sessions["ending"] = example
    sessions |= located_scenes(library)

    own = library.new_game(GamePlan(seed=1, location="own")).begin()

    def url(session, page=""):
        return f"/g/{quote(session.id)}{page}"

    pages = {name: url(session) for name, session in sessions.items()}
    for page in ("spells", "cast", "journal", "recap", "book", "muse", "write"):
        pages[page] = url(example, f"/{page}")
    for page in ("spells", "cast", "journal", "spells/1"):
        pages[f"crowded-{page.replace('/', '-')}"] = url(crowd, f"/{page}")
    for page in ("lore", "cast", "recap", "journal", "scene", "oracle"):
        pages[f"located-{page}"] = url(sessions["closed"], f"/{page}")
    written = next(entry for entry in example.entries() if entry.prose and not entry.loose)
    made = next(spell for spell in example.table.finished if spell.fate == "complete")
    story = Attachment("ferry.txt", f"Printed for Tansy.\n\n{PROSE}".encode())
    return pages | {
        "book-begins": f"/shelf/books/{uploads.add_book(story).id}/begin",
        "night": url(example, "/journal?night=2026-11-03"),
        "spell": url(example, f"/spells/{made.number}"),
        "pad": url(example, f"/spells/{made.number}/draw"),
        "paper": url(example, f"/spells/{made.number}/paper"),
        "sketch": url(example, "/sketch"),
        "cover-picture": url(example, "/book/picture"),
        "reword": url(example, f"/entries/{written.id}"),
        "private": url(secret, "/journal"),
        "withheld": url(secret, "/withheld"),
        "unsaved": url(stray, "/unsaved"),
        "no-lore": url(example, "/lore"),
        "lore-piece": url(sessions["closed"], f"/lore?name={quote(NAMES[0])}"),
        "scene": url(sessions["closed"], f"/scene?with={quote(NAMES[0])}"),
        "oracle": "/oracle?ask=words&seed=1",
        "search": "/search?q=library",
        "generator": "/generator?seed=5",
        "generated-words": "/generator?seed=5&make=words",
        "new-brunch": "/new/bluff",
        "new-duel": "/new/duel",
        "interlude-rules": "/rules/interludes",
        "story-rules": "/rules/story",
        "snag": "/g/nobody",
        **{name: f"/{name}" for name in ("new", "games", "contents", "shelf", "rules")},
        **{name: f"/{name}" for name in ("settings", "devices", "repair", "backup", "set-aside")},
        "glossary": "/glossary",
        "worlds": "/worlds",
        "new-world": "/worlds/new",
        "world": f"/world/{own.table.location.id}",
        "world-prompts": url(own, "/world"),
    }
