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
    nodes = _common(tuple(_story(book)))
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
            for passage in section.passages:
                if passage.title:
                    yield line("strong", passage.title)
                if passage.label or passage.notes:
                    yield line("em", passage.label, " ".join(passage.notes))
                if told := [
                    Node("p", (each,)) for each in (*passage.scene, passage.prompt) if each
                ]:
                    yield Node("quote", tuple(told))
                yield from passage.prose


def _common(nodes: Nodes, bold: bool = False) -> Nodes:
    """The same prose, without what only Obsidian or a book can show, or bold within bold."""
    done: list[Node | str] = []
    for node in nodes:
        if isinstance(node, str):
            done.append(node)
            continue
        inner = _common(node.children, bold or node.kind in ("mark", "strong", "h"))
        match node.kind:
            case "wiki" | "mention":
                done += inner
            case "mark" | "strong" if bold:
                done += inner
            case "mark":
                done.append(Node("strong", inner))
            case "image":
                done.append(f"[Picture: {plain(inner)}]" if inner else "[Picture]")
            case "note_mark":
                done.append(f"[{node.arg}]")
            case "aside":
                done += [" (", *inner, ")"]
            case "h":
                done.append(Node("p", (Node("strong", inner),)))
            case "callout":
                done.append(Node("quote", inner))
            case "footnote":
                done += _opening_with(f"[{node.arg}] ", inner)
            case "li" if node.arg:
                done.append(Node("li", _opening_with(_BOXES[node.arg], inner)))
            case _:
                done.append(node._replace(children=inner))
    return tuple(done)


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
