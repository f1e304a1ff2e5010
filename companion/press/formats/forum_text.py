"""Nights as text to paste into a forum: Markdown that any of them knows, BBCode, or plain text."""

import re
from collections.abc import Iterator

from companion.press.book.book_model import BookModel
from companion.press.formats import markdown
from companion.press.prose.prose_tree import Node, Nodes, plain

STYLES = ("markdown", "bbcode", "plain")

_TAGS = {"em": "i", "strong": "b", "strike": "s", "quote": "quote", "code": "code", "pre": "code"}
_BOXES = {"open": "☐ ", "done": "☑ "}
_LIKE_A_TAG = re.compile(r"\[(?=/?[a-z*]+(?:[= ][^\]\n]*)?\])", re.IGNORECASE)


def render(book: BookModel, style: str) -> str:
    nodes = _for_any_forum(tuple(_story(book)))
    if style == "markdown":
        return markdown.prose(nodes).replace("&ensp;", "\u2002") + "\n"
    return _Writer(bbcode=style == "bbcode").blocks(nodes) + "\n"


def _story(book: BookModel) -> Iterator[Node | str]:
    def line(kind: str, *texts: str) -> Node:
        return Node("p", (Node(kind, (" · ".join(filter(None, texts)),)),))

    yield line("strong", book.name)
    for chapter in (each for each in book.chapters if each.kind in ("journal", "ending")):
        for section in chapter.sections:
            title = section.title or chapter.title
            yield line("strong", title, section.subtitle)
            for entry in section.entries:
                if entry.title:
                    yield line("strong", entry.title)
                if entry.label or entry.notes:
                    yield line("em", entry.label, " ".join(entry.notes))
                if quoted := [Node("p", (each,)) for each in (*entry.scene, entry.prompt) if each]:
                    yield Node("quote", tuple(quoted))
                yield from entry.prose


def _for_any_forum(nodes: Nodes, bold: bool = False) -> Nodes:
    """The same prose, without what only Obsidian or a book can show, or bold within bold."""
    result: list[Node | str] = []
    for node in nodes:
        if isinstance(node, str):
            result.append(node)
            continue
        inner = _for_any_forum(node.children, bold or node.kind in ("mark", "strong", "h"))
        match node.kind:
            case "wiki" | "mention":
                result += inner
            case "mark" | "strong" if bold:
                result += inner
            case "mark":
                result.append(Node("strong", inner))
            case "image":
                result.append(f"[Picture: {plain(inner)}]" if inner else "[Picture]")
            case "note_mark":
                result.append(f"[{node.arg}]")
            case "aside":
                result += [" (", *inner, ")"]
            case "h":
                result.append(Node("p", (Node("strong", inner),)))
            case "callout":
                result.append(Node("quote", inner))
            case "footnote":
                result += _opening_with(f"[{node.arg}] ", inner)
            case "li" if node.arg:
                result.append(Node("li", _opening_with(_BOXES[node.arg], inner)))
            case _:
                result.append(node._replace(children=inner))
    return tuple(result)


def _opening_with(sign: str, blocks: Nodes) -> Nodes:
    first = blocks[0] if blocks else None
    if isinstance(first, Node) and first.kind == "p":
        return (first._replace(children=(sign, *first.children)), *blocks[1:])
    return (Node("p", (sign,)), *blocks)


class _Writer:
    def __init__(self, *, bbcode: bool) -> None:
        self._bbcode = bbcode

    def blocks(self, nodes: Nodes) -> str:
        return "\n\n".join(map(self._text, nodes))

    def _text(self, node: Node | str) -> str:
        if isinstance(node, str):
            # BBCode has no escape that every forum knows, but a space of no width breaks a tag.
            return _LIKE_A_TAG.sub("[\u200b", node) if self._bbcode else node
        parts = [self._text(child) for child in node.children]
        inner = self._text(node.arg) if node.kind in ("code", "pre") else "".join(parts)
        match node.kind:
            case "br":
                return "\n"
            case "indent":
                return "\u2002" * int(node.arg)
            case "rule":
                return "* * *"
            case "li" | "table":
                return "\n".join(parts)
            case "tr":
                return " | ".join(parts)
            case "ul":
                return "\n".join(f"• {part}" for part in parts)
            case "ol":
                first, sign = int(node.arg.rstrip(")")), ")" if node.arg[-1] == ")" else "."
                return "\n".join(f"{n}{sign} {part}" for n, part in enumerate(parts, first))
            case "link" if self._bbcode:
                return f"[url={node.arg}]{inner}[/url]"
            case "link" if inner not in node.arg:
                return f"{inner} ({node.arg})"
            case "quote":
                inner = "\n\n".join(parts)
                inner = inner if self._bbcode else re.sub(r"(?m)^", "> ", inner)
        tag = _TAGS.get(node.kind) if self._bbcode else None
        return f"[{tag}]{inner}[/{tag}]" if tag else inner
