"""Give each block of prose its language, and so its direction, hyphens and quotation marks."""

import re
from collections.abc import Iterator

from companion.base.language import RIGHT_TO_LEFT_LETTERS, is_right_to_left, paragraph_language
from companion.press.prose.prose_tree import Node, Nodes, plain
from companion.press.prose.quotation_marks import curled, curls

_LEAVES = ("p", "h", "td", "th")
_BLOCKS = (*_LEAVES, "quote", "callout", "footnote", "ul", "ol", "table")
_TURNED = f"[{RIGHT_TO_LEFT_LETTERS}]++"
_QUOTED = f"(?<=“)[^“”{RIGHT_TO_LEFT_LETTERS}]*+{_TURNED}[^“”]*+(?=”)"
_RUN = re.compile(f"{_QUOTED}|{_TURNED}(?:[ \\d]++{_TURNED})*")


def typeset(nodes: Nodes, language: str, *, settled: bool = False, page: str = "") -> Nodes:
    """A block that is not in `language`, or runs right to left, is put in a `language` node.

    If the language is `settled`, only another script makes a block another language's. `page` is
    the language of what surrounds the prose, if that is not the same.
    """
    around = page or ("" if is_right_to_left(language) else language)
    return _blocks(nodes, language, around, settled)


def typeset_line(text: str) -> str:
    """A name or a prompt. Right-to-left words are fenced, to keep their punctuation with them."""

    def fenced(words: str) -> str:
        turned = is_right_to_left(paragraph_language(words, "en"))
        return f"\u2067{words}\u2069" if turned else words

    if not re.search(_TURNED, text):
        straight = "'" in text or '"' in text
        return curled(text, language=paragraph_language(text, "en")) if straight else text
    if _RUN.fullmatch(text):
        return text
    if re.match(f"\\W*{_TURNED}", text):
        return fenced(text)
    return _RUN.sub(lambda run: fenced(run[0]), re.sub(r"(?<=[a-z])'(?=[a-z])", "’", text))


def _blocks(nodes: Nodes, expected: str, around: str, settled: bool) -> Nodes:
    done: list[Node | str] = []
    for node in nodes:
        if isinstance(node, str) or node.kind not in (*_BLOCKS, "li", "tr"):
            done.append(node)
        elif node.kind in ("li", "tr"):
            done.append(node._replace(children=_blocks(node.children, expected, around, settled)))
        else:
            own = paragraph_language(plain(node.children), expected, settled=settled)
            if node.kind in _LEAVES:
                node = node._replace(children=_curled(_closed_up(node), own))
            else:
                node = node._replace(children=_blocks(node.children, own, own, settled))
            plainly = own == around or node.kind in ("td", "th")
            done.append(node if plainly else Node("language", (node,), own))
    return tuple(done)


def _closed_up(block: Node) -> Nodes:
    """Two spaces are left where private text stood, and a PDF would show them. Verse keeps all."""
    if block.arg == "verse":
        return block.children
    return tuple(n.replace("  ", " ") if isinstance(n, str) else n for n in block.children)


def _curled(nodes: Nodes, language: str) -> Nodes:
    changes, at = curls("".join(_texts(nodes)), language), 0

    def changed(node: Node | str) -> Node | str:
        nonlocal at
        if isinstance(node, Node) and node.children:
            return node._replace(children=tuple(map(changed, node.children)))
        start, at = at, at + len(_text(node))
        if isinstance(node, Node):
            return node
        return re.sub("['\"]", lambda mark: changes.get(start + mark.start(), mark[0]), node)

    return tuple(map(changed, nodes)) if changes else nodes


def _texts(nodes: Nodes) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Node) and node.children:
            yield from _texts(node.children)
        else:
            yield _text(node)


def _text(leaf: Node | str) -> str:
    return leaf if isinstance(leaf, str) else "x" if leaf.kind == "code" else " "
