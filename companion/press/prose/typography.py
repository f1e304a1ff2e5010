"""Give each block of prose its language, and so its direction, hyphens and quotation marks."""

import re
from collections.abc import Iterator

from companion.base.language import RIGHT_TO_LEFT_LETTERS, is_right_to_left, paragraph_language
from companion.press.prose.prose_tree import Node, Nodes, plain
from companion.press.prose.quotation_marks import curled, replacements

_TEXT_BLOCKS = ("p", "h", "td", "th")
_BLOCKS = (*_TEXT_BLOCKS, "quote", "callout", "footnote", "ul", "ol", "table")
_RTL_WORD = f"[{RIGHT_TO_LEFT_LETTERS}]++"
_QUOTATION_WITH_RTL = f"(?<=“)[^“”{RIGHT_TO_LEFT_LETTERS}]*+{_RTL_WORD}[^“”]*+(?=”)"
_RTL_RUN = re.compile(f"{_QUOTATION_WITH_RTL}|{_RTL_WORD}(?:[ \\d]++{_RTL_WORD})*")


def with_typography(nodes: Nodes, language: str, *, settled: bool = False, page: str = "") -> Nodes:
    """A block that is not in `language`, or runs right to left, is put in a `language` node.

    If the language is `settled`, only another script makes a block another language's. `page` is
    the language of what surrounds the prose, if that is not the same.
    """
    surrounding = page or ("" if is_right_to_left(language) else language)
    return _blocks(nodes, language, surrounding, settled)


def line_with_typography(text: str) -> str:
    """For a name or a prompt, which is one line of plain text.

    Right-to-left words are put between Unicode's isolate marks, to keep their punctuation with
    them.
    """

    def isolated(words: str) -> str:
        is_rtl = is_right_to_left(paragraph_language(words, "en"))
        return f"\u2067{words}\u2069" if is_rtl else words

    if not re.search(_RTL_WORD, text):
        straight = "'" in text or '"' in text
        return curled(text, language=paragraph_language(text, "en")) if straight else text
    if _RTL_RUN.fullmatch(text):
        return text
    if re.match(f"\\W*{_RTL_WORD}", text):
        return isolated(text)
    return _RTL_RUN.sub(lambda run: isolated(run[0]), re.sub(r"(?<=[a-z])'(?=[a-z])", "’", text))


def _blocks(nodes: Nodes, expected: str, surrounding: str, settled: bool) -> Nodes:
    result: list[Node | str] = []
    for node in nodes:
        if isinstance(node, str) or node.kind not in (*_BLOCKS, "li", "tr"):
            result.append(node)
        elif node.kind in ("li", "tr"):
            result.append(
                node._replace(children=_blocks(node.children, expected, surrounding, settled))
            )
        else:
            own = paragraph_language(plain(node.children), expected, settled=settled)
            if node.kind in _TEXT_BLOCKS:
                node = node._replace(children=_curled(_without_double_spaces(node), own))
            else:
                node = node._replace(children=_blocks(node.children, own, own, settled))
            needs_no_wrapper = own == surrounding or node.kind in ("td", "th")
            result.append(node if needs_no_wrapper else Node("language", (node,), own))
    return tuple(result)


def _without_double_spaces(block: Node) -> Nodes:
    """Two spaces are left where private text stood, and a PDF would show them. Verse keeps all."""
    if block.arg == "verse":
        return block.children
    return tuple(n.replace("  ", " ") if isinstance(n, str) else n for n in block.children)


def _curled(nodes: Nodes, language: str) -> Nodes:
    """A quotation may run through emphasis, so its marks are paired in the text of all nodes."""
    changes, at = replacements("".join(_texts(nodes)), language), 0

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


def _text(node: Node | str) -> str:
    """Beside a quotation mark, code counts as a word, and any other childless node as a space."""
    return node if isinstance(node, str) else "x" if node.kind == "code" else " "
