"""The book as Markdown, written from the model so that what is plain text there is plain here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from companion.press.book import footnotes
from companion.press.book.book_model import BookModel, Fact, PrintedEntry, Section
from companion.press.prose.prose_tree import Node, Nodes, plain

_FRONT_MATTER = "---\ngrimoire-export: true\n---"
_DELIMITERS = {"em": "*", "strong": "**", "strike": "~~", "mark": "=="}
# The characters that would be read as syntax where they stand, and so get a backslash.
_SPECIAL = re.compile(
    r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|~(?=~|$)|(?<=~)~|=(?==)|(?<==)=|(?<=%)%|[!^]$"
    r"|\$(?=\S[^$]*(?<=\S)\$(?!\d)|\$)"  # Obsidian's mathematics
)
# Where a backslash must go so that a line does not begin a list, a quotation or a heading.
_OPENS_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[>+=|~:-]|#{1,6}(?: |$)))", re.MULTILINE)
_GAP = "&nbsp;"  # a blank paragraph, which keeps two lists or two quotations from merging
_BOXES = {"": "", "open": "[ ] ", "done": "[x] "}
_ALIGNMENTS = {"": "---", "left": ":--", "center": ":-:", "right": "--:"}


def render(book: BookModel, folder: str) -> bytes:
    """`folder` is the name of the folder beside it that holds the book's files."""
    return ("\n\n".join(filter(None, MarkdownWriter(folder).book(book))) + "\n").encode()


def prose(nodes: Nodes, folder: str = "") -> str:
    return MarkdownWriter(folder).blocks(nodes)


def escaped(text: str) -> str:
    text = re.sub(r"&(?=#?\w+;)", "&amp;", _SPECIAL.sub(r"\\\g<0>", text))
    return re.sub(r"<(?! )", "&lt;", text)


def _line(text: str) -> str:
    return _OPENS_BLOCK.sub(r"\1\\", escaped(text))


def _escape_line_starts(paragraph: str) -> str:
    """For a paragraph that is Markdown already, where `==` and `~~` open a mark or a strike."""

    def escape(found: re.Match[str]) -> str:
        opens_a_span = paragraph.startswith(("==", "~~"), found.end())
        return found[0] if opens_a_span else found[0] + "\\"

    return _OPENS_BLOCK.sub(escape, paragraph)


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} " + re.sub("#$", r"\\#", text) if text else ""


def _indented(text: str, first: str, rest: str) -> str:
    lines = text.split("\n")
    return "\n".join(
        (rest if i else first) + line if line else (rest if i else first).rstrip()
        for i, line in enumerate(lines)
    )


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class MarkdownWriter:
    """Its generators yield blocks. An empty one stands for a part that the book does not have."""

    def __init__(self, folder: str = "") -> None:
        self.folder = quote(folder)
        self._labels: dict[str, str] = {}  # this entry's footnotes, and what the book calls them
        self._label_counts: Counter[str] = Counter()
        self._last_block_kind = ""  # of the entry before

    def book(self, book: BookModel) -> Iterator[str]:
        yield _FRONT_MATTER
        yield from self.title_page(book)
        for chapter in book.chapters:
            yield _heading(2, chapter.title)
            yield chapter.subtitle and f"*{escaped(chapter.subtitle)}*"
            for section in chapter.sections:
                yield from self.section(section)
        yield _heading(2, "Colophon") if book.colophon else ""
        yield self.blocks(book.colophon)

    def title_page(self, book: BookModel) -> Iterator[str]:
        yield _heading(1, escaped(book.name))
        yield book.own_title and f"*{escaped(book.title)}*"
        yield _line(book.author)
        yield book.cover and self.picture(book.cover, book.cover_description)
        yield self.blocks(book.dedication)

    def section(self, section: Section) -> Iterator[str]:
        yield _heading(3, escaped(section.title))
        yield section.subtitle and f"*{escaped(section.subtitle)}*"
        yield from (self.picture(*each) for each in section.pictures)
        if spell_art := section.spell_art:
            yield self.picture(spell_art.glyph, "The glyph")
            yield " ".join(card.rank + card.suit for card in spell_art.cards)
            yield spell_art.incantation and f"> *{escaped(spell_art.incantation)}*"
        for entry in self.with_unique_footnotes(section.entries):
            yield from self.entry(entry)
        if section.facts and section.entries:
            yield "---"
        yield "\n".join(map(self.fact, section.facts))

    def fact(self, fact: Fact) -> str:
        parts = (
            "-",
            fact.suit,
            f"**{escaped(fact.name)}**",
            fact.lore_kind and f"*{fact.lore_kind}*",
            fact.text and "·",
            self.inline(fact.text),
            fact.places
            and f"({', '.join(dict.fromkeys(escaped(title) for _, title in fact.places))})",
        )
        return " ".join(part for part in parts if isinstance(part, str) and part)

    def entry(self, entry: PrintedEntry) -> Iterator[str]:
        yield _heading(4, escaped(entry.title or entry.label))
        quoted = [
            *map(_line, (*entry.scene, entry.prompt)),
            *(f"*{escaped(note)}*" for note in entry.notes),
        ]
        if entry.unanswered:
            quoted.append("*Unanswered.*")
        yield "\n>\n".join(f"> {part}" for part in quoted if part)
        yield entry.glyph and self.picture(entry.glyph, "The glyph")
        first = entry.prose[0] if entry.prose else None
        if any(quoted) and not entry.glyph and isinstance(first, Node) and first.kind == "quote":
            yield _GAP
        yield self._entry_prose(entry.prose)
        yield entry.postscript and f"*{escaped(entry.postscript)}*"

    def with_unique_footnotes(self, entries: Sequence[PrintedEntry]) -> Iterator[PrintedEntry]:
        """Yield each entry, which the caller must write before it takes the next.

        Two entries may each have a footnote `1`, and one file cannot, so the second becomes `1-2`.
        """
        proses = [entry.prose for entry in entries]
        labels = []
        for prose in proses:
            own = set(footnotes.labels_in(prose, "footnote"))
            self._label_counts.update(own)
            counts = {label: self._label_counts[label] for label in own}
            labels.append(
                {label: f"{label}-{n}" if n > 1 else label for label, n in counts.items()}
            )
        for (at, label), note_at in footnotes.note_locations(proses).items():
            labels[at][label] = labels[note_at][label]
        for entry, names in zip(entries, labels, strict=True):
            self._labels = names
            yield entry

    def _entry_prose(self, prose: Nodes) -> str:
        kinds = [node.kind for node in prose if isinstance(node, Node)]
        list_follows_list = self._last_block_kind == "ol" and kinds[:1] == ["ol"]
        if kinds:
            self._last_block_kind = kinds[-1]
        text = self.blocks(prose)
        return f"{_GAP}\n\n{text}" if list_follows_list else text

    def picture(self, name: str, caption: str) -> str:
        return f"![{escaped(caption)}]({self.folder}/{name})"

    def blocks(self, nodes: Nodes) -> str:
        # Two lists in a row would merge. So bullets alternate, and numbered lists get a gap.
        written: list[str] = []
        blocks = (node for node in nodes if isinstance(node, Node))
        for kind, run in groupby(blocks, lambda node: node.kind):
            for i, node in enumerate(run):
                if i > 0 and kind == "ol":
                    written.append(_GAP)
                written.append(self.block(node, bullet="+" if i % 2 else "-"))
        return "\n\n".join(written)

    def block(self, node: Node, bullet: str) -> str:
        children = [child for child in node.children if isinstance(child, Node)]
        match node.kind:
            case "h":
                words = self.inline(node.children).replace("  \n", " ")
                return _heading(5 if int(node.arg) < 3 else 6, words)
            case "rule":
                return "___"
            case "pre":
                return f"{_fence(node.arg, 3)}\n{node.arg}\n{_fence(node.arg, 3)}"
            case "quote":
                return _indented(self.blocks(node.children), "> ", "> ")
            case "callout":
                title = f"[!{node.arg}] {self.inline(children[0].children)}"
                return _indented(f"{title}\n{self.blocks(node.children[1:])}".rstrip(), "> ", "> ")
            case "footnote":
                label = self._labels.get(node.arg, node.arg)
                return _indented(self.blocks(node.children), f"[^{label}]: ", "    ")
            case "ul" | "ol":
                items, sign = [], ")" if node.arg.endswith(")") else "."
                for number, item in enumerate(children, int(node.arg.rstrip(")") or 0)):
                    marker = f"{number}{sign} " if node.arg else f"{bullet} "
                    inside = _BOXES[item.arg] + self.blocks(item.children)
                    items.append(_indented(inside, marker, " " * len(marker)))
                return "\n".join(items)
            case "table":
                rows = [[c for c in row.children if isinstance(c, Node)] for row in children]
                cells = [[self.inline(c.children).replace("|", "\\|") for c in row] for row in rows]
                cells = [[cell.replace("  \n", "<br>") for cell in row] for row in cells]
                cells.insert(1, [_ALIGNMENTS[cell.arg] for cell in rows[0]])
                return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        return _escape_line_starts(self.inline(node.children))

    def inline(self, nodes: Nodes) -> str:
        shown = (each for each in nodes if isinstance(each, str) or each.kind != "mention")
        return "".join(
            escaped("".join(map(str, run))) if is_text else "".join(map(self.span, run))  # type: ignore[arg-type]
            for is_text, run in groupby(shown, lambda node: isinstance(node, str))
        )

    def span(self, node: Node) -> str:
        inner = self.inline(node.children)
        match node.kind:
            case "br":
                return "  \n"
            case "indent":
                return "&ensp;" * int(node.arg)
            case "note_mark":
                return f"[^{self._labels.get(node.arg, node.arg)}]"
            case "aside":
                return f"^[{inner}]"
            case "code":
                # Markdown strips one space from each end, and a backtick must not touch the fence.
                awkward_end = node.arg[:1] in "` " or node.arg[-1:] in "` "
                pad = " " if awkward_end and node.arg.strip() else ""
                return f"{_fence(node.arg, 1)}{pad}{node.arg}{pad}{_fence(node.arg, 1)}"
            case "link":
                return f"[{inner}]({node.arg})"
            case "image":
                return self.picture(node.arg, plain(node.children))
            case "wiki" | "embed":
                label = plain(node.children)
                if escaped(node.arg + label + " ") != node.arg + label + " ":
                    return inner
                return f"[[{node.arg}]]" if label == node.arg else f"[[{node.arg}|{label}]]"
        return f"{_DELIMITERS[node.kind]}{inner}{_DELIMITERS[node.kind]}"
