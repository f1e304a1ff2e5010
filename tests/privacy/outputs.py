"""Everything that quotes, exports or sends a player's text. The property test reads them all.

To add one, write a function of a `Game` that returns all the text that it gives out, and mark it
`@output`; or `@slow_output`, for one that is read in only some games. What is meant to show private
text has no place here: search, check, recover, drafts, and the journal's own pages.
"""

import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

from pypdf import PdfReader

from companion import Library, Session, UserError
from companion.app.muse import muse_scene
from companion.app.muse.game_muse import with_consent
from companion.app.play.plans import GamePlan
from companion.app.publishing import book_file, sharing
from companion.app.publishing.book_outline import outline
from companion.app.publishing.export import ExportOptions
from companion.app.publishing.preview import preview
from companion.app.story import noticing
from companion.app.story.story_chart import story_chart
from companion.base import paths
from companion.content.books import catalogue
from companion.muse.questions import question_bank
from companion.press.formats.forum_text import STYLES
from tests.privacy.reader import NAME, hidden_in
from tests.support import grimoire
from tests.web.serving import Server

OUTPUTS, SLOW_OUTPUTS = [], []


def output(read):
    OUTPUTS.append(read)
    return read


def slow_output(read):
    SLOW_OUTPUTS.append(read)
    return read


@dataclass
class Game:
    session: Session  # it has been open while the pages changed
    requests: list  # to the muse's server
    is_first: bool  # and so no heir

    def run(self, *arguments):
        result = grimoire(*arguments, "--game", self.session.id)
        assert result.code == 0, result.err
        return result.out + result.err

    def export(self, format, *options):
        """The book's file."""
        self.run("export", "-o", f"book.{format}", "--force", *options)
        return Path(f"book.{format}")

    def draft(self):
        """What is being typed when the muse is asked: a little, and some private text."""
        hidden = (each[0] for entry in self.session.entries() for each in hidden_in(entry.prose))
        return f"The rain kept on. {' '.join(list(hidden)[-2:])}"

    def in_play(self, text):
        """Less the words of power that an heir holds: the table must go on showing those."""
        moves = self.session.journal.lineage()
        held = repr([[move.state.get(key) for key in ("leaf", "spells")] for move in moves])
        for name in set(re.findall(NAME, held, re.IGNORECASE)):
            text = re.sub(name, "", text, flags=re.IGNORECASE)
        return text


# The book


@output
def markdown_book(game):
    return game.export("md", "--mechanics").read_text(encoding="utf-8")


@output
def edited_book(game):
    """As a story, with private text typed into each of the player's own parts of it."""
    names = ("title", "author", "dedication", "foreword", "afterword", "acts.1")
    nights = [f"nights.{entry.night}" for entry in game.session.entries()]
    book_file.change(game.session, dict.fromkeys((*names, *nights), game.draft()))
    try:
        return game.export("md").read_text(encoding="utf-8") + repr(outline(game.session))
    finally:
        book_file.path_of(game.session).unlink()


@slow_output
def preview_of_the_book(game):
    return _text_of_pdf(io.BytesIO(preview(game.session, ExportOptions()).pdf))


@output
def files_left_behind(game):
    """Beside a book, in the cache or on the shelf. The index of search is the player's own."""
    places = (paths.cache_dir() / "temporary", paths.data_dir() / "books", Path("book-files"))
    files = [*Path().glob("*.part"), *(path for place in places for path in place.rglob("*"))]
    old = [copy.path for copy in catalogue.journal_copies()]  # a released main's, which stay
    return "".join(p.read_text("utf-8", "replace") for p in files if p.is_file() and p not in old)


@slow_output
def html_book(game):
    return game.export("html", "--mechanics").read_text(encoding="utf-8")


@slow_output
def book_of_spells(game):
    return game.export("md", "--spells-only").read_text(encoding="utf-8")


@slow_output
def epub_book(game):
    with zipfile.ZipFile(game.export("epub")) as book:
        return "".join(book.read(name).decode(errors="replace") for name in book.namelist())


def _text_of_pdf(path):
    book = PdfReader(path)
    text = "\n".join(page.extract_text() for page in book.pages)
    return text.replace("-\n", "") + repr((book.outline, book.metadata))


@slow_output
def pdf_book(game):
    return _text_of_pdf(game.export("pdf", "--mechanics"))


@slow_output
def paperback_and_booklet(game):
    pages = _text_of_pdf(game.export("pdf", "--print")) + _text_of_pdf("book-cover.pdf")
    return pages + _text_of_pdf(game.export("pdf", "--booklet"))


@output
def only_mine_of_some_nights(game):
    if not (entries := game.session.public_entries()):
        return ""
    night = entries[-1].night
    return game.export("md", "--only-mine", "--since", night).read_text(encoding="utf-8")


@output
def vault(game):
    """Made again in the same folder each time, so a note that was left behind is read too."""
    made = grimoire("export", "-f", "vault", "--force", "--json", "--game", game.session.id)
    folder = Path(made.json["path"])
    files = (path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path.name} {path.read_text(encoding='utf-8')}" for path in files)


@output
def shared_nights(game):
    """One is refused if nothing public was written on it."""
    said = []
    for night in {entry.night for entry in game.session.entries()}:
        for style in STYLES[:2]:
            with suppress(UserError):
                said.append(repr(sharing.night_text(game.session, night, style, ExportOptions())))
    return "".join(said) + grimoire("share", "--game", game.session.id).out


@slow_output
def cards(game):
    """Every entry's and every spell's. A PNG cannot be read, so this is all that it is made of."""
    given = []

    def render(book, section, typesetter):
        given.append(repr((book, section)))
        return b"", ()

    asked = [(sharing.entry_card, entry.id) for entry in game.session.entries() if entry.prose]
    asked += [(sharing.spell_card, spell.face) for spell in game.session.table.finished]
    with patch("companion.press.formats.share_card.render", render):
        for make, which in asked:
            with suppress(UserError):
                given.append(make(game.session, which).name)
    return "".join(given)


# Play


@output
def snapshot(game):
    """The prompt with its echo or its lore, the name that is suggested, the page of the book."""
    return game.in_play(repr(replace(game.session.snapshot(), draft="")))


@output
def json_play(game):
    shown = json.loads(game.run("play", "--json").splitlines()[0])
    (shown["decision"] or {}).pop("draft", None)
    return game.in_play(json.dumps(shown))


@output
def status(game):
    return game.in_play(game.run("status"))


@output
def welcome(game):
    return repr((game.session.welcome(), game.session.latest_writing(50)))


@output
def recap(game):
    return game.run("recap") + repr(game.session.recap())


@output
def lore(game):
    return game.run("lore") + repr((game.session.lore(), story_chart(game.session)))


@output
def scenes(game):
    prompts = [game.session.scene_with(who) for who in game.session.scene_partners()]
    return game.run("scene") + repr(prompts)


# The muse


@output
def muse(game):
    session = game.session
    said = [game.run("muse", "ask")]
    with suppress(UserError):  # there may be no words yet, and the server answers with a question
        session.muse.spell(*session.muse.likeliest_spell())
    for words in ("my sister died", "promised", "met"):
        recall = partial(session.muse.recall, words)
        said.append(repr(with_consent(session.muse, recall, lambda download: False)))
    if (decision := session.decision) and decision.prose:
        said.append(repr(session.muse.ask(decision.prompt, game.draft())))
        with suppress(UserError):  # the server's answer is no prompt
            session.muse.fit(decision.prompt, game.draft())
    with suppress(UserError):
        session.muse.reread()
    for name in (*session.scene_partners(), "my sister"):
        recall = partial(session.muse.recall, f"What do I know about {name}?")
        said.append(repr(with_consent(session.muse, recall, lambda download: False)))
    said.append(repr(noticing.offers(session)))
    sent, game.requests[:] = json.dumps(game.requests), []
    assert sent != "[]"
    return "".join(said) + sent


@output
def written_questions(game):
    """Every one that the muse could ask with no server, and all that its own model would read."""
    session, texts = game.session, []
    writings = [(entry.prompt, entry.prose, True) for entry in session.public_entries()[-2:]]
    if (decision := session.decision) and decision.prose:
        writings.append((decision.prompt, game.draft(), False))
    for prompt, text, saved in writings:
        scene = muse_scene.scene_of(session, prompt, text, saved=saved)
        texts += [scene.draft, *(each.text for each in question_bank.candidates(scene))]
    return " ".join(texts)


# The browser


def pages_of(home):
    """Those that may have no link to them."""
    return f"{home}/journal?public=1", f"{home}/withheld"


def _route(path):
    return "/images" if path.startswith("/images/") else path.partition("?")[0]


@slow_output
def web_pages(game):
    """The game's pages, up to eight of a kind and less their editors; and the muse's replies."""
    home = f"/g/{game.session.id}"
    with Server() as server:
        client, waiting, pages = server.client(), ["/games", "/contents", home, *pages_of(home)], {}
        while waiting:
            path = waiting.pop()
            if sum(_route(each) == _route(path) for each in pages) >= 8:
                continue
            page = pages[path] = client.get(path)
            links = {link.partition("#")[0] for link in page.parsed.links} - {*pages, *waiting}
            ours = (link for link in sorted(links) if link.startswith((home, "/images/")))
            waiting += [
                link
                for link in ours
                if not re.search("/journal(?!.*public=)|/entries/|/unsaved|/book/page", link)
            ]
        assert f"{home}/recap" in pages
        for help in ("ask", "recall", "spell", "reread"):
            asked = pages[f"{home}/muse"].send(f"{home}/muse", help=help, query="my sister died")
            pages[help] = client.finished(asked)
    shown = {path: re.sub("(?s)<textarea.*?</textarea>", "", p.html) for path, p in pages.items()}
    told = [text for path, text in shown.items() if re.search("/journal|/recap|^[a-z]", path)]
    return "".join(told) + game.in_play("".join(shown.values())) + json.dumps(game.requests)


# An heir who begins now


@slow_output
def heir(game):
    plan = GamePlan(seed=1, location="athanasia", inherit=game.session.id)
    try:
        session = Library().new_game(plan).begin()
    except UserError as error:
        assert "too few for a book" in str(error)
        return ""
    shown = [Library().book_named(session.state.book).text(), repr(session.lore())]
    for _ in range(30):
        if decision := session.snapshot().decision:
            shown += [repr(decision), repr(session.answer(decision.default or ""))]
    return "\n".join(shown)


@output
def old_copies_on_the_shelf(game):
    """One is refused if its journal has too little left."""
    drawn = (
        grimoire("words", 2, "--book", each.id, "--count", 40)
        for each in catalogue.journal_copies()
    )
    return "".join(each.out for each in drawn) if game.is_first else ""


@output
def list_of_what_is_withheld(game):
    return game.run("withheld") + repr(game.session.withheld())
