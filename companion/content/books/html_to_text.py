"""HTML and Markdown as plain text, marked the way a plain-text book would be.

A heading becomes `# Heading`, italics `_so_` and bold `**so**`. A form feed stands where
something was left out.
"""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from companion.base.prose import hidden_by_open_mark, parse, public
from companion.content.books.book_text import BookText

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "blockquote", "section", "article", "li", "dd", "dt", "tr", "td", "th", "pre"),
    *("ul", "ol", "dl", "table", "body", "center", "figure"),
}
_EMPTY = {"br", "hr", "img", "meta", "link", "input", "col", "area", "base", "wbr", "source"}
_EMPHASIS = {"i": "_", "em": "_", "b": "**", "strong": "**"}
# What stands in the margin of the text, and what interrupts it: by tag, class or EPUB type.
_MARGINAL = {"head", "script", "style", "rt", "rp", "sup", "svg", "math"}
_MARGINAL_KINDS = {
    *("pagenum", "pageno", "pagebreak", "page-number", "linenum", "lineno", "line-number", "lnum"),
    *("noteref", "fnanchor", "sidenote"),
}
_INTERRUPTING = {"nav", "aside", "figcaption", "caption", "hgroup", "footer", "code", "thead"}
_INTERRUPTING_KINDS = {
    *("titlepage", "halftitlepage", "imprint", "colophon", "copyright-page", "copyright", "toc"),
    *("cover", "landmarks", "loi", "dedication", "acknowledgments", "bibliography", "index"),
    *("footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "caption"),
    *("persona", "speaker", "stage-direction", "stagedir", "stage", "direction", "scenedesc"),
    *("dramatis-personae", "pg-boilerplate", "transnote", "tnote", "signature"),
    *("chapter-title", "chaptertitle", "chapter-heading", "chapter-number"),
}
_FRONT_MATTER = re.compile(r"(?s)\s*(?:---|\+{3}) *\n(?=[\w-]+ ?[:=])(.*?)\n[-.+]{3} *\n")
# Obsidian's embedded files, footnotes and rows of tags.
_NOT_PROSE = re.compile(
    r"(?m)!\[\[[^\]\n]{0,300}\]\]|^\[\^[^\]\n]{1,40}\]:.*|^(?>(?:#[\w/-]++ *+)+)$"
)
_NOTE_MARK = re.compile(r"[\s_*]*[\[({]?(?:\d{1,4}|[*†‡§↩]\ufe0e?)[\])}]?[_*]*")
_GAP = "\ufdd0"  # no character at all; the Markdown parser would strip a form feed
_ENTRY = re.compile(r"(?m)^(?=<!-- entry )")


class _Flattener(HTMLParser):
    def __init__(self, keep_lines: bool) -> None:
        super().__init__()
        self.keep_lines = keep_lines
        self.parts: list[str] = []
        self.skipping = ""  # the tag whose content is being left out
        self.depth = 0
        self.preformatted = 0
        self.heading = False
        self.link: int | None = None  # where in `parts` an open link to a place in the book begins

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self.skipping == "head" and tag == "body":
            self.skipping = ""
        if self.skipping:
            if tag == self.skipping:
                self.depth += 1
            return
        named = " ".join(value or "" for name, value in attrs if name in _KIND_ATTRIBUTES)
        kinds = {kind.rpartition(":")[2].removeprefix("doc-") for kind in named.lower().split()}
        if tag in _EMPTY:
            self.parts.append(_SIGNS.get(tag, "") if not self.heading else " ")
            if tag == "img":  # a decorated initial
                initial = dict(attrs).get("alt") or ""
                self.parts.append(initial if len(initial) == 1 and initial.isupper() else "")
        elif tag in _MARGINAL or kinds & _MARGINAL_KINDS:
            self.skipping, self.depth = tag, 1
        elif tag in _INTERRUPTING or kinds & _INTERRUPTING_KINDS:
            self.skipping, self.depth = tag, 1
            self.parts.append("\f")
        elif tag in _BLOCKS:
            self.heading = tag in _HEADINGS
            if tag == "pre":
                self.preformatted += 1
            self.parts.append("\n\n# " if self.heading else "\n\n")
            if tag == "td":
                self.parts.append("\f")
        elif tag == "a":
            self.link = len(self.parts) if "#" in (dict(attrs).get("href") or "") else None
        else:
            self.parts.append(_EMPHASIS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if self.skipping:
            if tag == self.skipping:
                self.depth -= 1
            if not self.depth:
                self.skipping = ""
        elif tag in _BLOCKS:
            self.heading = False
            if tag == "pre" and self.preformatted > 0:
                self.preformatted -= 1
            self.parts.append("\n\n")
        elif tag == "a" and self.link is not None:
            if _NOTE_MARK.fullmatch("".join(self.parts[self.link :])) and self._is_mid_line():
                del self.parts[self.link :]
            self.link = None
        else:
            self.parts.append(_EMPHASIS.get(tag, ""))

    def _is_mid_line(self) -> bool:
        """Whether words stand before the open link. A number that opens a line begins a note."""
        before = "".join(self.parts[max((self.link or 0) - 5, 0) : self.link])
        return bool(before.rpartition("\n")[2].strip("_* "))

    def handle_data(self, data: str) -> None:
        if self.skipping:
            return
        if self.heading or not (self.preformatted or self.keep_lines):
            data = re.sub(r"[ \t\n]+", " ", re.sub("\xad\\s*\n\\s*", "", data))
        self.parts.append(data)


_KIND_ATTRIBUTES = ("class", "epub:type", "role")
_SIGNS = {"br": "\n", "hr": "\n\n\f\n\n"}


def from_html(html: str, keep_lines: bool = False) -> str:
    flattener = _Flattener(keep_lines)
    flattener.feed(re.sub(r"<!\[(?!CDATA\[)", "<!", html))  # older Pythons raise on these
    flattener.close()
    return re.sub(r"\n(?: *\n)+ ?", "\n\n", "".join(flattener.parts))


def from_markdown(text: str, *, html: bool = True) -> str:
    from markdown_it import MarkdownIt

    # An indented passage is verse far more often than it is code.
    parser = MarkdownIt("commonmark", {"html": html}).disable("code")
    parser.enable(["strikethrough", "table"])
    text = _NOT_PROSE.sub(_GAP, text)
    text = re.sub(r"\[\[(?:[^\]|\n]{0,200}\|)?([^\]\n]{1,200})\]\]", r"\1", text)
    text = re.sub(r"\[\^[^\]\n]{1,40}\]|\[![a-z]{1,20}\]|(?<=[-*+] )\[[ xX]\] ", "", text)
    pages = (parser.render(part).replace("<br />\n", "<br />") for part in _parts(text))
    return "".join(from_html(page, keep_lines=True) for page in pages).replace(_GAP, "\f")


def from_markdown_file(text: str) -> BookText:
    """Without its front matter, and without private text: it may be a page of a journal."""
    facts = {}
    if front := _FRONT_MATTER.match(text):
        facts = dict(re.findall(r"(?m)^(title|author) ?[:=] *[\"']?(.*?)[\"']? *$", front[1]))
        text = text[front.end() :]
    entries = _ENTRY.split(text)
    hidden = hidden_by_open_mark([parse(entry).unclosed for entry in entries])
    shown = (_GAP if at in hidden else entry for at, entry in enumerate(entries))
    plain = from_markdown("\n\n".join(public(each.replace("%%", f"{_GAP}%%")) for each in shown))
    heading = re.match(r"\s*# (.*)", plain)
    title, author = (public(facts.get(key, "")).strip() for key in ("title", "author"))
    return BookText(title or (heading[1] if heading else ""), author, plain)


def _parts(text: str, size: int = 200_000) -> Iterator[str]:
    """A text in parts, cut between paragraphs: the parser needs a hundred times their memory."""
    start = 0
    while start < len(text):
        cuts = (text.find(cut, start + size, start + 2 * size) for cut in ("\n\n", "\n", " "))
        end = next((cut for cut in cuts if cut >= 0), start + size)
        yield text[start:end]
        start = end
