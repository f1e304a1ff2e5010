"""Format a new entry as Markdown, from the templates in prompts/templates."""

import os
import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from companion.base import paths
from companion.base.dates import day_and_month
from companion.base.errors import UserError
from companion.journal.logs.log_lines import Record
from companion.journal.pages import escaping
from companion.journal.pages.quote_links import TOKEN, QuoteLink

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True)
class Block:
    """One entry to be written."""

    heading: str
    prompt: str = ""
    notes: tuple[str, ...] = ()
    prose: str = ""
    asked: bool = False  # empty prose then means "left for later", unless it is optional
    optional: bool = False
    glyph: bytes | None = None  # SVG, saved as a file of its own
    about: Mapping[str, Any] = field(default_factory=dict)  # kept in the log


def glyph_path(root: Path, game: str, svg: bytes) -> Path:
    """Each state of a glyph has its own file, so that no picture on an old page changes."""
    return root / "glyphs" / f"{game}-{zlib.crc32(svg):08x}{len(svg) % 256:02x}.svg"


def title_of(wizard: str, night: date) -> str:
    """The first line of a new page."""
    return _render("page.md.jinja", wizard=escaping.literal(wizard), night=night)


def properties_of(game: str, night: date, previous: str) -> str:
    """A new page's front matter. `previous` is the name of a page, or empty."""
    game, note = escaping.storable(game), escaping.storable(Path(previous).stem)
    linkable = note.isprintable() and not re.search(r'[\[\]|#^"\\:<]|%%', note)
    return _render("properties.md.jinja", game=game, night=night, previous=note if linkable else "")


def heading_of(block: Block) -> str:
    """The heading's line, as the page will have it."""
    return _head(Block(block.heading), "").partition("\n")[0]


def markdown(
    block: Block,
    record: Record,
    page: Path,
    glyph: Path | None,
    source: Callable[[str], tuple[Path, date] | None],
) -> str:
    """A whole entry, from its marker on. The markers come from here, not from the template.

    `source` gives the page and the night of an entry that the prompt quotes, if they are known.
    """

    def quote_link(token: re.Match[str]) -> str:
        link = QuoteLink.of(token)
        path, night = source(link.entry) or (page, None)
        label = f"(see your words of {day_and_month(night)})" if night else "(see your words)"
        return link.markdown(label, _relative_url(path, page))

    names = f" amends {record.amends}" if record.amends else ""
    kind = (block.about or record.about).get("kind")
    prose = escaping.protect(block.prose)
    body = f"{prose}\n{escaping.closers(prose)}" if prose else ""
    head = TOKEN.sub(quote_link, _head(block, _relative_url(glyph, page) if glyph else "", kind))
    return f"<!-- entry {record.id}{names} -->\n{head}\n\n{escaping.PROSE}\n{body}"


def _relative_url(file: Path, page: Path) -> str:
    return quote(os.fsencode(Path(os.path.relpath(file, page.parent)).as_posix()))


def _head(block: Block, link: str, kind: str | None = None) -> str:
    """The Markdown above the prose mark: heading, prompt, notes and the glyph at `link`."""
    later = block.asked and not block.optional and not block.prose
    notes = [escaping.literal(note) for note in block.notes if note.strip()]
    prompt = escaping.clean(block.prompt)
    # The opening record, a scene and the note of an undo are to be read; the rest is mechanics.
    told = kind in (None, "wizard") or (kind in ("brunch", "duel") and not prompt)
    story_notes = list(notes) if told else []
    if later:
        story_notes.append(escaping.LATER)
    return _render(
        "entry.md.jinja",
        heading=escaping.literal(block.heading),
        prompt=[escaping.literal(line) for line in prompt.split("\n")] if prompt else [],
        mechanics=[] if told else notes,
        notes=story_notes,
        glyph=link,
    )


@cache
def _templates() -> "Environment":
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(
        loader=FileSystemLoader(paths.bundled("prompts") / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def load_templates() -> None:
    """Compile them ahead of the first save, which would wait for that."""
    for name in _templates().list_templates():
        _templates().get_template(name)


def _render(name: str, **facts: Any) -> str:
    from jinja2 import TemplateError

    try:
        return _templates().get_template(name).render(facts).strip("\n")
    except TemplateError as error:
        path = paths.bundled("prompts") / "templates" / name
        raise UserError(
            f"The template {path} is broken ({error}). Mend it, or reinstall."
        ) from error
