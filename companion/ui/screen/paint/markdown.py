"""Paint the manual's own Markdown in the screen's styles."""

from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich.text import Text

from companion.ui.screen.paint.text import Lines, beside, rule, stacked, styled, wrap

_INLINE = {"strong": "title", "em": "prompt", "code_inline": "gold"}


def typeset(markdown: str, width: int) -> Lines:
    """Markdown as lines of styled text. Only what the rules' pages use is supported."""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    return _blocks(SyntaxTreeNode(tokens).children, width)


def _blocks(nodes: Sequence[SyntaxTreeNode], width: int) -> Lines:
    return stacked(_block(node, width) for node in nodes)


def _block(node: SyntaxTreeNode, width: int) -> Lines:
    if node.type == "heading":
        return [rule(_inline(node).plain, width)]
    if node.type in ("bullet_list", "ordered_list"):
        lines: Lines = []
        for number, item in enumerate(node.children, 1):
            mark = f"{number}." if node.type == "ordered_list" else " ·"
            lines += beside(
                ([styled((mark, "gold"))], 2), (_blocks(item.children, width - 3), width - 3)
            )
        return lines
    if node.type == "table":
        rows = [row for part in node.children for row in part.children]
        return _table([[_inline(cell) for cell in row.children] for row in rows], width)
    return wrap(_inline(node), width)


def _inline(node: SyntaxTreeNode) -> Text:
    if node.type in ("softbreak", "hardbreak"):
        return Text(" ")
    parts = [_inline(child) for child in node.children] or [
        styled(node.content if node.token else "")
    ]
    return styled(*parts, style=_INLINE.get(node.type, ""))


def _table(rows: list[list[Text]], width: int) -> Lines:
    """Rows of cells as a table. The widest column is narrowed until all fit."""
    widths = [max(1, *(cell.cell_len for cell in column)) for column in zip(*rows, strict=True)]
    gap = 2 if len(widths) < 6 else 1
    while sum(widths) + gap * (len(widths) - 1) > width:
        widths[widths.index(max(widths))] -= 1
    rows[0] = [styled(cell, style="quote") for cell in rows[0]]
    lines: Lines = []
    for row in rows:
        lines += beside(*((wrap(cell, w), w) for cell, w in zip(row, widths, strict=True)), gap=gap)
    return lines
