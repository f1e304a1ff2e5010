"""Parse the player's Markdown into a small tree that every format renders in its own way.

| Kind | `arg` |
|---|---|
| quote, ul, rule, table, tr, em, strong, strike, mark, br, aside | none |
| p | empty, or `verse`, `numbered` (it opens with its own number) or `properties` |
| indent | how many spaces begin a line |
| h | its level, 1 to 6 |
| ol | its first number, and `)` if that follows each |
| li | empty, or a task's `open` or `done` |
| th, td | left, center, right or empty |
| callout | its type; its first child is its title, as a p |
| footnote, note_mark | the label |
| at_foot | its label; its children are its language and its blocks; see `footnotes` |
| code, pre | the text |
| link | an http, https or mailto address |
| wiki, embed | the name of the note, with any `#heading` |
| image | the address as written; its children are its caption |
| language | that of its one child, a block; see `typography` |
| mention | the number of the lore named just before it; see `lore_index` |
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from companion.base.printing import fit
from companion.base.prose.typed_signs import TASK_BOX
from companion.press.prose.line_breaks import WIDEST, is_wrapped
from companion.press.prose.markdown_rules import parser, web_address
from companion.press.prose.pasted_text import as_markdown


class Node(NamedTuple):
    kind: str
    children: "Nodes" = ()
    arg: str = ""


Nodes = tuple[Node | str, ...]

BREAK = Node("br")
_KINDS = {"bullet_list": "ul", "hr": "rule", "s": "strike"}
_PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|svg|bmp|avif|heic|tiff?)$", re.IGNORECASE)
_SIZE = re.compile(r"(^|\|)\d+(x\d+)?$")  # Obsidian's ![[moth.png|200]]
_ENTITY = re.compile(r"&#?\w+;")
_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[\w -]*)?\][+-]? *")
_TASK = re.compile(f"{TASK_BOX} +")
_ATTACHMENT = re.compile(r"\.(pdf|canvas|base|mp[34]|m4a|wav|ogg|flac|webm|mov)$", re.IGNORECASE)
_BLOCK_ID = re.compile(r"(?<!\S)\^(?=[\d-]*[A-Za-z]|\d{6}$)[A-Za-z0-9-]{4,}$")
_CODE_LANGUAGE = re.compile(  # what follows ``` and is no word of the player's
    "text|txt|plain|markdown|md|python|py|js|javascript|json|yaml|toml|html|css|xml|sh|bash|"
    "shell|c|sql|latex|tex|math|mermaid|dataview|query|diff|csv|dataviewjs|"
)
_DEEPEST = 12


def parse(text: str) -> Nodes:
    """Blocks that hold every word of `text`.

    Markdown drops whatever is nested too deep. A block that would lose a letter is set as plain
    text, and the others are not affected.
    """
    text = as_markdown(text)
    lines, reader = text.split("\n"), _Reader(text)
    blocks = list(_top_blocks(_mark_used_definitions(parser().parse(text))))
    starts = [0, *(block[0].map[0] for block in blocks[1:] if block[0].map), len(lines)]
    nodes: list[Node | str] = []
    for block, (start, end) in zip(blocks, pairwise(starts), strict=False):
        typed = "\n".join(lines[start:end])
        lost = _letter_counts(_ENTITY.sub("", typed)) - _letter_counts("".join(_text_kept(block)))
        if lost or _depth(block) > _DEEPEST:
            parts = filter(str.strip, re.split(r"\n\s*\n", typed))
            nodes += (Node("p", _with_line_breaks(part)) for part in parts)
        else:
            nodes += reader.nodes(SyntaxTreeNode(block).children)
    return tuple(nodes)


def walk(nodes: Nodes) -> Iterator[Node | str]:
    for node in nodes:
        yield node
        if isinstance(node, Node):
            yield from walk(node.children)


def plain(nodes: Nodes) -> str:
    """The words alone."""
    separators = {"br": " ", "p": " ", "td": " ", "th": " ", "h": " "}
    return "".join(
        n
        if isinstance(n, str)
        else n.arg
        if n.kind in ("code", "pre")
        else separators.get(n.kind, "")
        for n in walk(nodes)
    ).strip()


def is_picture(name: str) -> bool:
    return bool(_PICTURE.search(name))


def _top_blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for at, token in enumerate(tokens, 1):
        depth += token.nesting
        if not depth:
            yield tokens[start:at]
            start = at


def _mark_used_definitions(tokens: list[Token]) -> list[Token]:
    inlines = (child for token in tokens for child in token.children or ())
    used = {child.meta["label"] for child in inlines if "label" in child.meta}
    for token in tokens:
        if token.meta.get("defines") in used:
            token.meta["used"] = True
    return tokens


def _letter_counts(text: str) -> Counter[str]:
    counts = Counter(text.casefold())
    return Counter({char: count for char, count in counts.items() if char.isalnum()})


def _text_kept(tokens: Sequence[Token]) -> Iterator[str]:
    """All the typed text that the tokens account for."""
    for token in tokens:
        if token.type != "inline":
            yield token.content + token.info + token.meta.get("label", "")
            yield from (str(token.attrs.get(key, "")) for key in ("href", "src", "title"))
        elif token.children:
            yield from _text_kept(token.children)


def _depth(tokens: Sequence[Token]) -> int:
    deepest = depth = 0
    for token in tokens:
        depth += token.nesting
        deepest = max(deepest, depth + _depth(token.children or ()))
    return deepest


def _with_line_breaks(text: str) -> Nodes:
    nodes: list[Node | str] = []
    for line in text.strip().expandtabs(4).split("\n"):
        nodes += [BREAK, *_indent_of(len(line) - len(line.lstrip())), line.lstrip()]
    return tuple(nodes[1:])


def _indent(tree: SyntaxTreeNode) -> Nodes:
    return _indent_of(tree.meta.get("indent", 0))


def _indent_of(spaces: int) -> Nodes:
    """The indent of a line, if it has one. A single space is taken for a typing slip."""
    return (Node("indent", arg=str(min(spaces, 40))),) if spaces > 1 else ()


class _Reader:
    def __init__(self, text: str) -> None:
        self._has_unwrapped_lines = any(
            len(s) > WIDEST and s.count(" ") > 12 for s in text.split("\n")
        )
        self._has_indented_verse = bool(re.search(r"(?m)^\S.*\n(?:\t| {2,})[^\s*+\d-]", text))

    def nodes(self, trees: Sequence[SyntaxTreeNode], wrapped: bool = False) -> Nodes:
        nodes: list[Node | str] = []
        for tree in trees:
            for node in self._node(tree, wrapped):
                if isinstance(node, str) and nodes and isinstance(nodes[-1], str):
                    nodes[-1] += node
                elif node:
                    nodes.append(node)
        return tuple(nodes)

    def _node(self, tree: SyntaxTreeNode, wrapped: bool) -> Nodes:
        kind = _KINDS.get(tree.type, tree.type)
        match kind:
            case "text" | "text_special":
                return (re.sub("[\n\t]", " ", fit(tree.content)),)  # a PDF gives a tab no width
            case "softbreak" | "hardbreak":
                return (" ",) if wrapped and kind == "softbreak" else (BREAK, *_indent(tree))
            case "wiki":
                return (_wiki(tree.content, embedded=bool(tree.markup)),)
            case "code_inline" | "note_mark":
                return (Node(kind.removesuffix("_inline"), arg=tree.content),)
            case "properties":
                return (Node("p", _with_line_breaks(tree.content), kind),)
            case "fence" | "code_block":
                first_line = (
                    "" if _CODE_LANGUAGE.fullmatch(tree.info.strip()) else tree.info.strip() + "\n"
                )
                return (Node("pre", arg=(first_line + tree.content).rstrip("\n")),)
            case "paragraph":
                return () if tree.meta.get("used") else self._paragraph(tree)
            case "blockquote":
                return (self._quotation(tree),)
            case "ordered_list":
                return self._numbered(tree)
        children = self.nodes(tree.children, wrapped)
        match kind:
            case "inline" | "thead" | "tbody" | "tag":
                return children
            case "em" | "strong" | "strike" | "mark":
                return _emphasised(kind, children)
            case "link" | "image":
                return _linked(tree, children)
            case "heading":
                return (
                    Node("h", children, tree.tag[1]) if children else Node("p", (tree.markup,)),
                )
            case "list_item":
                return (_item(tree, children),)
            case "footnote_reference":
                return (Node("footnote", children, tree.meta["label"]),)
        return (Node(kind, children, str(tree.attrs.get("style", "")).partition(":")[2]),)

    def _paragraph(self, tree: SyntaxTreeNode, titled: bool = False) -> Nodes:
        """`titled` is for a callout, whose first line is its title however long it is."""
        (inline,) = tree.children
        parts, typed = inline.children, inline.content
        first = next((i for i, part in enumerate(parts) if part.type.endswith("break")), len(parts))
        title: Nodes = ()
        if titled:
            title = (Node("p", self.nodes(parts[:first])),)
            parts, typed = parts[first + 1 :], typed.partition("\n")[2]
        indent = _indent(tree)
        opening = "x" * tree.meta["indent"]
        children = self.nodes(
            parts, is_wrapped(opening + typed, doubtful=self._has_unwrapped_lines)
        )
        if _BLOCK_ID.search(typed) and children and isinstance(children[-1], str):
            last = _BLOCK_ID.sub("", children[-1]).rstrip()
            children = (*children[:-1], last) if last else children[:-1]
            children = children[:-1] if children[-1:] == (BREAK,) else children
        if not children:
            return title
        broken, short = BREAK in walk(children), max(map(len, typed.split("\n"))) <= WIDEST
        if short and (broken or (indent and self._has_indented_verse)):
            return (*title, Node("p", (*indent, *children), "verse"))
        return (*title, Node("p", (*indent, *children) if broken else children))

    def _quotation(self, tree: SyntaxTreeNode) -> Node:
        first = tree.children[0] if tree.children else None
        typed = first.children[0].content if first and first.type == "paragraph" else ""
        if first and (found := _CALLOUT.match(typed)):
            title, *rest = self._paragraph(first, titled=True)
            assert isinstance(title, Node)
            if (words := _after(_CALLOUT, title.children)) is not None:
                title = title._replace(children=words or (found[1].capitalize(),))
                return Node("callout", (title, *rest, *self.nodes(tree.children[1:])), found[1])
        return Node("quote", self.nodes(tree.children))

    def _numbered(self, tree: SyntaxTreeNode) -> Nodes:
        """Markdown counts on from the first number. Where that would change one, it is no list."""
        start, typed = int(tree.attrs.get("start", 1)), [item.info for item in tree.children]
        if typed == [str(start + i) for i in range(len(typed))]:
            return (Node("ol", self.nodes(tree.children), f"{start}{tree.markup.strip('.')}"),)
        blocks: list[Node | str] = []
        for item in tree.children:
            number, inside = f"{item.info}{item.markup}", self.nodes(item.children)
            first = inside[0] if inside else None
            if isinstance(first, Node) and first.kind == "p":
                blocks += [Node("p", (f"{number} ", *first.children), "numbered"), *inside[1:]]
            else:
                blocks += [Node("p", (number,), "numbered"), *inside]
        return tuple(blocks)


def _after(sign: re.Pattern[str], nodes: Nodes) -> Nodes | None:
    """What follows a sign with which some text opens, or None if it does not."""
    found = sign.match(nodes[0]) if nodes and isinstance(nodes[0], str) else None
    return tuple(filter(None, (found.string[found.end() :], *nodes[1:]))) if found else None


def _emphasised(kind: str, children: Nodes) -> Nodes:
    """Spaces at either end are set outside, where Markdown needs them when it is written again."""
    inside, spaces = list(children), ["", ""]
    for edge, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if inside and isinstance(text := inside[edge], str) and strip(text) != text:
            inside[edge], spaces[edge] = strip(text), " "
    words = tuple(filter(None, inside))
    return (spaces[0], Node(kind, words) if words else "", spaces[-1])


def _item(tree: SyntaxTreeNode, children: Nodes) -> Node:
    first = children[0] if children else None
    if isinstance(first, Node) and first.kind == "p" and tree.children[0].type == "paragraph":
        box = _TASK.match(tree.children[0].children[0].content)
        if box and (words := _after(_TASK, first.children)):
            state = "open" if box[1] == " " else "done"
            return Node("li", (first._replace(children=words), *children[1:]), state)
    return Node("li", children)


def _wiki(inside: str, embedded: bool) -> Node:
    target, _, label = (part.strip() for part in inside.replace("\\|", "|").partition("|"))
    if embedded and is_picture(file := _without_style(target)):
        caption = _SIZE.sub("", label)
        return Node("image", (caption,) if caption else (), file)
    steps = [step.strip() for step in target.split("#") if step.strip() and step[0] != "^"]
    return Node("embed" if embedded else "wiki", (label or " > ".join(steps) or target,), target)


def _without_style(address: str) -> str:
    """Obsidian's themes style a picture by a word after its name: `moth.png#outline`."""
    file = address.rpartition("#")[0]
    return file if is_picture(file) and not is_picture(address) else address


def _linked(tree: SyntaxTreeNode, children: Nodes) -> Nodes:
    address = fit(str(tree.attrs.get("href") or tree.attrs.get("src") or ""))
    title = fit(str(tree.attrs.get("title", ""))).replace("\n", " ")
    note, sign, heading = unquote(address).partition("#")
    target = fit(note.removesuffix(".md") + sign + heading).replace("\n", " ")
    if tree.type == "image":
        if note.endswith(".md") and not web_address(address):
            return (Node("embed", children or (target,), target),)
        caption = plain(children)
        caption = " — ".join(
            filter(None, (_SIZE.sub("", caption) if "|" in caption else caption, title))
        )
        return (Node("image", (caption,) if caption else (), _without_style(address)),)
    aside = f" ({title})" if title else ""
    if web := web_address(address):
        return (Node("link", children or (address,), web), aside)
    if address.startswith("obsidian://"):
        return (*(children or (address,)), aside)
    is_file = note.endswith(".md") or is_picture(note) or _ATTACHMENT.search(note)
    if is_file or (heading and not note) or "%20" in address:
        return (Node("wiki", children or (address,), target), aside)
    # Most likely not a link at all, as in "[sic](twice)".
    return ("[", *children, f"]({address})", aside)
