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
_WRAPS = {"em": "*", "strong": "**", "strike": "~~", "mark": "=="}
_SPECIAL = re.compile(
    r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|~(?=~|$)|(?<=~)~|=(?==)|(?<==)=|(?<=%)%|[!^]$"
    r"|\$(?=\S[^$]*(?<=\S)\$(?!\d)|\$)"  # Obsidian's mathematics
)
_OPENS_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[>+=|~:-]|#{1,6}(?: |$)))", re.MULTILINE)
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
    def __init__(self, folder: str = "") -> None:
        self.folder = quote(folder)
        self._labels: dict[str, str] = {}  # this entry's footnotes, and what the book calls them
        self._taken: Counter[str] = Counter()
        self._last_block = ""  # a list must not count on from the entry before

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
        yield self.picture(book.seal, "The wizard's seal")
        yield book.goal and "**The goal:** " * (not book.only_mine) + _line(book.goal)
        yield book.reputation and f"**By reputation:** {escaped(book.reputation)}"
        yield book.dates
        yield self.blocks(book.dedication)

    def section(self, section: Section) -> Iterator[str]:
        yield _heading(3, escaped(section.title))
        yield section.subtitle and f"*{escaped(section.subtitle)}*"
        if plate := section.plate:
            yield self.picture(plate.glyph, "The glyph")
            yield " ".join(card.rank + card.suit for card in plate.cards)
            yield plate.incantation and f"> *{escaped(plate.incantation)}*"
        for passage in self.in_turn(section.passages):
            yield from self.passage(passage)
        if section.facts and section.passages:
            yield "---"
        yield "\n".join(map(self.fact, section.facts))

    def fact(self, fact: Fact) -> str:
        parts = (
            "-",
            fact.suit,
            f"**{escaped(fact.name)}**",
            fact.remark and f"*{fact.remark}*",
            fact.text and "·",
            self.inline(fact.text),
            fact.places and f"({', '.join(dict.fromkeys(title for _, title in fact.places))})",
        )
        return " ".join(part for part in parts if isinstance(part, str) and part)

    def passage(self, passage: PrintedEntry) -> Iterator[str]:
        yield _heading(4, escaped(passage.title or passage.label))
        quoted = [
            *map(_line, (*passage.scene, passage.prompt)),
            *(f"*{escaped(note)}*" for note in passage.notes),
        ]
        quoted += ["*Unanswered.*"] * passage.waiting
        yield "\n>\n".join(f"> {part}" for part in quoted if part)
        yield passage.glyph and self.picture(passage.glyph, "The glyph")
        if (
            any(quoted)
            and not passage.glyph
            and passage.prose[:1]
            and passage.prose[0][0] == "quote"
        ):
            yield "&nbsp;"
        yield self.entry(passage.prose)

    def in_turn(self, passages: Sequence[PrintedEntry]) -> Iterator[PrintedEntry]:
        """Write each as it comes. Two may each have a footnote 1, and one file cannot."""
        proses, labels = [passage.prose for passage in passages], []
        for each in proses:
            own = set(footnotes.labels_in(each, "footnote"))
            self._taken.update(own)
            labels.append({s: f"{s}-{n}" if (n := self._taken[s]) > 1 else s for s in own})
        for (at, label), home in footnotes.homes(proses).items():
            labels[at][label] = labels[home][label]
        for passage, names in zip(passages, labels, strict=True):
            self._labels = names
            yield passage

    def entry(self, prose: Nodes) -> str:
        kinds = [node.kind for node in prose if isinstance(node, Node)]
        gap = "&nbsp;\n\n" * (self._last_block == "ol" and kinds[:1] == ["ol"])
        self._last_block = kinds[-1] if kinds else self._last_block
        return gap + self.blocks(prose)

    def picture(self, name: str, caption: str) -> str:
        return f"![{escaped(caption)}]({self.folder}/{name})"

    def blocks(self, nodes: Nodes) -> str:
        # Two lists in a row would become one, but for their different markers or a gap.
        done: list[str] = []
        for kind, run in groupby((n for n in nodes if isinstance(n, Node)), lambda n: n.kind):
            for i, node in enumerate(run):
                done += ["&nbsp;"] * (i > 0 and kind == "ol") + [self.block(node, i % 2)]
        return "\n\n".join(done)

    def block(self, node: Node, odd: int) -> str:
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
                    marker = f"{number}{sign} " if node.arg else f"{'-+'[odd]} "
                    inside = _BOXES[item.arg] + self.blocks(item.children)
                    items.append(_indented(inside, marker, " " * len(marker)))
                return "\n".join(items)
            case "table":
                rows = [[c for c in row.children if isinstance(c, Node)] for row in children]
                cells = [[self.inline(c.children).replace("|", "\\|") for c in row] for row in rows]
                cells.insert(1, [_ALIGNMENTS[cell.arg] for cell in rows[0]])
                return "\n".join(f"| {' | '.join(row)} |" for row in cells)
        text = self.inline(node.children)
        return _OPENS_BLOCK.sub(lambda m: m[0] + "\\" * (not _WRAPPED.match(text, m.end())), text)

    def inline(self, nodes: Nodes) -> str:
        shown = (n for n in nodes if isinstance(n, str) or n.kind != "mention")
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
                pad = " " * (node.arg[:1] in "` " or node.arg[-1:] in "` ") * bool(node.arg.strip())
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
        return f"{_WRAPS[node.kind]}{inner}{_WRAPS[node.kind]}"


_WRAPPED = re.compile("==|~~")  # unescaped, these can only be the start of a mark or a strike
