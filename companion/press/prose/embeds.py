"""Put the text of embedded notes into prose."""

from collections.abc import Mapping

from companion.base.prose import public
from companion.press.prose import prose_tree
from companion.press.prose.prose_tree import Node, Nodes


def with_notes(blocks: Nodes, notes: Mapping[str, str]) -> Nodes:
    """Each note is set as a quotation, where it breaks its paragraph in two."""
    if not notes:
        return blocks
    done: list[Node | str] = []
    for block in blocks:
        if isinstance(block, str) or block.kind in ("h", "table"):
            done.append(block)
        elif block.kind != "p":
            done.append(block._replace(children=with_notes(block.children, notes)))
        else:
            start = 0
            for at, node in enumerate(block.children):
                if isinstance(node, Node) and node.kind == "embed" and node.arg in notes:
                    note = Node("quote", prose_tree.parse(public(notes[node.arg])))
                    done += [*_part_of(block, start, at), note]
                    start = at + 1
            done += _part_of(block, start, len(block.children)) if start else (block,)
    return tuple(done)


def _part_of(paragraph: Node, start: int, end: int) -> Nodes:
    children = list(paragraph.children[start:end])
    for edge in (0, -1):
        while children and (children[edge] == prose_tree.BREAK or not str(children[edge]).strip()):
            del children[edge]
    return (paragraph._replace(children=tuple(children)),) if children else ()
