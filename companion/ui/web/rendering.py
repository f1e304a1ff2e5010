"""Fill the pages' templates, in which every value is escaped."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from companion.app.publishing import journal_html
from companion.base import paths
from companion.base.prose import public, shortened, unquoted
from companion.rules.bluff.boasts import VICTIMS, raises
from companion.rules.engine import cards
from companion.rules.engine.english import opening
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.percent import percent
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast.wizard_sheet import Detail
from companion.rules.grimoire.endings import ENDINGS, announcement
from companion.rules.grimoire.story.oracle import ODDS
from companion.rules.grimoire.story.pacing import act_number, act_title
from companion.rules.grimoire.story.working import prices
from companion.rules.wizard import role
from companion.ui import phrases
from companion.ui.web import attached, card_art, glossary, option_wording, remedies
from companion.ui.web.brunch_rounds import brunch_rounds
from companion.ui.web.inline_redirect import preferences

STATIC = Path(__file__).with_name("static")
THEMES = {"": "As the device is", "day": "Daylight", "night": "Candlelight"}
THEME_COOKIE = "grimoire-theme"
_SHEETS = (
    *("book", "controls", "prose", "table", "play"),
    *("editor", "pad", "story", "interludes", "pages", "book_editor", "worlds"),
)


def styles() -> bytes:
    """All the style sheets but night.css as one, since each request holds up the first page."""
    sheets = [STATIC / f"{name}.css" for name in _SHEETS]
    sheets.insert(_SHEETS.index("prose") + 1, journal_html.PROSE_STYLES)
    return b"\n".join(sheet.read_bytes() for sheet in sheets)


@cache
def modules() -> list[str]:
    """What `main.js` imports, and what those do, so that a page can ask for them all at once."""
    found = ["main.js"]
    for name in found:
        imported = re.findall(r'from "\./(\w+\.js)"', (STATIC / name).read_text(encoding="utf-8"))
        found += [each for each in imported if each not in found]
    return found[1:]


@cache
def static_root() -> str:
    """The address of the scripts and styles. It changes with them, so they may be kept for ever."""
    everything = b"".join(
        file.read_bytes() for file in (*sorted(STATIC.iterdir()), journal_html.PROSE_STYLES)
    )
    return f"/static/{hashlib.sha256(everything).hexdigest()[:10]}"


def typeset(text: object) -> Markup:
    """A line with a printer's quotation marks, red suits and nothing private."""
    return _typeset(str(text))


@lru_cache(maxsize=2000)
def _typeset(text: str) -> Markup:
    return journal_html.suited(journal_html.curled(public(text)))


@cache
def environment() -> Environment:
    """The Jinja environment, with the filters and globals that the templates use."""
    compiled = None
    with suppress(OSError):
        (folder := paths.cache_dir() / "templates").mkdir(parents=True, exist_ok=True)
        compiled = _CompiledTemplates(str(folder))
    made = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=compiled,
    )
    made.filters |= {
        "typeset": typeset,
        "brunch_rounds": brunch_rounds,
        "glossed": lambda text: glossary.glossed(typeset(text)),
        "linked": remedies.linked,
        "sentence": opening,
        "opening_name": opening_name,
        "day": journal_html.day,
        "percent": percent,
        "unmarked": attached.unmarked,
        "rank": cards.rank,
        "as_action": option_wording.as_action,
        "term_lines": option_wording.term_lines,
        "outcome_lines": option_wording.outcome_lines,
        "unquoted": unquoted,
        "shortened": shortened,
        "curled": journal_html.curled,
        "zip": lambda *lists: list(zip(*lists, strict=False)),
    }
    made.globals |= {
        "static": static_root(),
        "modules": modules(),
        "pocket": False,  # whether the game is running inside the browser
        "nonce": lambda: secrets.token_hex(8),
        "cards": cards,
        "draw": card_art,
        "phrases": phrases,
        "term": glossary.term,
        "meaning": glossary.meaning,
        "role": role,
        "PRICES": [(kind, name, prices.REACH[kind]) for kind, name in prices.KINDS.items()],
        "condition_labels": conditions.labels,
        "act_title": act_title,
        "act_number": act_number,
        "ODDS": ODDS,
        "ENDINGS": ENDINGS,
        "announcement": announcement,
        "VICTIMS": VICTIMS,
        "raises": raises,
        "PRONOUNS_HINT": Detail("hearts.pronouns", "", "").hint,
    }
    return made


class _CompiledTemplates(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Any) -> None:
        with suppress(OSError):  # the cache may be deleted at any time
            super().dump_bytecode(bucket)


def templates_of_play() -> Iterator[Callable[[], object]]:
    """A loader for each template that a move may need. Compiling one takes as long as a move."""
    made = environment()
    first = ("play.html", "table_parts.html", "happened.html", "editor.html", "oracle_parts.html")
    for name in (*first, *made.list_templates(filter_func=lambda n: n.startswith("decisions/"))):
        yield partial(made.get_template, name)


def theme_of(request: Request) -> str:
    """The theme that the visitor's cookie names, or "" to follow their device."""
    theme = request.cookies.get(THEME_COOKIE, "")
    return theme if theme in THEMES else ""


def render(request: Request, template: str, context: Mapping[str, Any]) -> str:
    shared = {
        "theme": theme_of(request),
        "path": request.scope["path"],
        "prefers": preferences(request.headers),
    }
    return environment().get_template(template).render({**shared, **context})


def bare_page(request: Request, template: str, status: int, **context: Any) -> Response:
    """A page that knows nothing of any game, and so can be shown to anyone."""
    empty: dict[str, Any] = {"base": "", "in_game": "", "has_wizard": False}
    empty |= {"notices": [], "typed": {}, "errors": {}}
    return HTMLResponse(render(request, template, empty | context), status)
