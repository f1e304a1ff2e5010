"""Parse the player's Markdown into a small tree that every format sets in its own way.

| Kind | `arg` |
|---|---|
| p, quote, ul, li, rule, table, tr, em, strong, strike, mark, br | none |
| h | its level, 1 to 6 |
| ol | its first number |
| th, td | left, center, right or empty |
| code, pre | the text |
| link | an http, https or mailto address |
| wiki | the name of the note |
| image | the address as written; its children are its caption |
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from companion.base.printing import fit
from companion.base.prose.inline import WIKILINK, inline_spans


class Node(NamedTuple):
    kind: str
    children: "Nodes" = ()
    arg: str = ""


Nodes = tuple[Node | str, ...]

_KINDS = {
    "paragraph": "p",
    "blockquote": "quote",
    "bullet_list": "ul",
    "list_item": "li",
    "hr": "rule",
    "s": "strike",
    "hardbreak": "br",
}
_WIKILINK = re.compile(WIKILINK)
_PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|svg|bmp|avif|heic|tiff?)$", re.IGNORECASE)
_SIZE = re.compile(r"(^|\|)\d+(x\d+)?$")  # Obsidian's ![[moth.png|200]]
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]*(:\d+)?")
_SENTENCE = re.compile(r"[^\W\d_][,.!?…][\"'”’»*_]*(?:\s|$)|[。！？]")
_CODE = re.compile(r"\w\(|[{}|\\]| = |\w {3,}\w")  # or a drawing, or columns
_DEEPEST = 12


def parse(text: str) -> Nodes:
    """Blocks that hold every word of `text`.

    Markdown drops a table's surplus cells, a definition that no link uses, and whatever is nested
    too deep. Where it would, the text is read again without that rule, and at last as plain text.
    """
    text = fit(text)
    written = _letters(_ENTITY.sub("", text))
    for without in ((), ("reference",), ("table",), ("reference", "table")):
        tokens = _parser(without).parse(text)
        if _depth(tokens) <= _DEEPEST and not written - _letters("".join(_kept(tokens))):
            return _nodes(SyntaxTreeNode(tokens).children)
    return tuple(Node("p", _lines(part)) for part in re.split(r"\n\s*\n", text) if part.strip())


def walk(nodes: Nodes) -> Iterator[Node | str]:
    for node in nodes:
        yield node
        if isinstance(node, Node):
            yield from walk(node.children)


def plain(nodes: Nodes) -> str:
    """The words alone."""
    said = {"br": " ", "p": " ", "td": " ", "th": " ", "h": " "}
    return "".join(
        n if isinstance(n, str) else n.arg if n.kind in ("code", "pre") else said.get(n.kind, "")
        for n in walk(nodes)
    ).strip()


def web_address(address: str) -> str:
    """An address that is safe to link to, properly escaped, or the empty string."""
    try:
        parts = urlsplit(address)
        host = (parts.hostname or "").encode("idna").decode() + (
            f":{parts.port}" * bool(parts.port)
        )
    except ValueError:
        return ""

    def escaped(part: str) -> str:
        return re.sub("%(?![0-9A-Fa-f]{2})", "%25", quote(part, safe="%/:=&?~+!$,;@*"))

    if parts.scheme == "mailto" and re.fullmatch(r"[^@/]+@[\w.-]+", parts.path):
        host = ""
    elif parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return ""
    path, query, fragment = map(escaped, parts[2:])
    return parts._replace(netloc=host, path=path, query=query, fragment=fragment).geturl()


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(web_address(url)) or not _SCHEME.match(url)

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser(without: tuple[str, ...]) -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "store_labels": True, "maxNesting": 40})
    parser.enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", _definition)
    parser.inline.ruler.before("escape", "wikilink", _wikilink)
    parser.inline.ruler.before("emphasis", "mark", _mark)
    parser.inline.ruler2.before("emphasis", "mark", _pair_marks)
    parser.disable(list(without)).parse("*a*")  # two threads must not be the first to use it
    return parser


def _definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A link's definition; but `[^1]: Word` is a footnote, and stays as it is written."""
    footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not footnote and reference(state, line, end, silent)


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = _WIKILINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("wiki", "", 0)
        token.content, token.markup = match[2].replace("\n", " "), match[1]
    state.pos = match.end()
    return True


def _mark(state: StateInline, silent: bool) -> bool:
    """Which signs are marks is the prose reader's to say."""
    if silent or not state.src.startswith("==", state.pos):
        return False
    known = state.env.setdefault("marks", {})
    if state.src not in known:
        marks = [span for span in inline_spans(state.src) if span.kind == "marked"]
        known[state.src] = {s.start: True for s in marks} | {s.end - 2: False for s in marks}
    opens = known[state.src].get(state.pos)
    if opens is None:
        return False
    state.push("text", "", 0).content = "=="
    state.delimiters.append(Delimiter(ord("="), 0, len(state.tokens) - 1, -1, opens, not opens))
    state.pos += 2
    return True


def _pair_marks(state: StateInline) -> None:
    nested = (meta["delimiters"] for meta in state.tokens_meta if meta and "delimiters" in meta)
    for delimiters in (state.delimiters, *nested):
        for opener in delimiters:
            if opener.marker == ord("=") and opener.end >= 0:
                for at, end, nesting in (
                    (opener, "open", 1),
                    (delimiters[opener.end], "close", -1),
                ):
                    state.tokens[at.token] = Token(f"mark_{end}", "mark", nesting)  # type: ignore[arg-type]


def _letters(text: str) -> Counter[str]:
    counts = Counter(text.casefold())
    return Counter({char: count for char, count in counts.items() if char.isalnum()})


def _kept(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type != "inline":
            yield token.content + token.info + token.meta.get("label", "") * 2
            yield from (str(token.attrs.get(key, "")) for key in ("href", "src", "title"))
        elif token.children:
            yield from _kept(token.children)


def _depth(tokens: Sequence[Token]) -> int:
    deepest = depth = 0
    for token in tokens:
        depth += token.nesting
        deepest = max(deepest, depth + _depth(token.children or ()))
    return deepest


def _lines(text: str) -> Nodes:
    return tuple(part for line in text.strip().split("\n") for part in (Node("br"), line))[1:]


def _wrapped(paragraph: str) -> bool:
    """Whether an editor broke these lines at a margin. Other line breaks are the writer's own."""
    lines = paragraph.split("\n")
    full = all(55 <= len(line) <= 100 for line in lines[:-1])
    return full and not all(line.rstrip().endswith((*'.!?…:"”',)) for line in lines[:-1])


def _nodes(trees: Sequence[SyntaxTreeNode], wrapped: bool = False) -> Nodes:
    nodes: list[Node | str] = []
    for tree in trees:
        for node in _node(tree, wrapped):
            if isinstance(node, str) and nodes and isinstance(nodes[-1], str):
                nodes[-1] += node
            elif node:
                nodes.append(node)
    return tuple(nodes)


def _node(tree: SyntaxTreeNode, wrapped: bool) -> Nodes:
    kind = _KINDS.get(tree.type, tree.type)
    if kind in ("text", "text_special"):
        return (fit(tree.content).replace("\n", " "),)
    if kind == "softbreak":
        return (" " if wrapped else Node("br"),)
    if kind == "wiki":
        return (_wiki(tree.content, embedded=bool(tree.markup)),)
    if kind == "code_inline":
        return (Node("code", arg=tree.content),)
    if kind == "code_block" and _SENTENCE.search(tree.content) and not _CODE.search(tree.content):
        return parse(re.sub(r"(?m)^[ \t]+", "", tree.content))  # a writer indents paragraphs
    if kind in ("fence", "code_block"):
        # After ``` one word names a language. More than that is the player's text.
        said = tree.info.strip() + "\n" if " " in tree.info.strip() else ""
        return (Node("pre", arg=(said + tree.content).rstrip("\n")),)
    children = _nodes(tree.children, _wrapped(tree.content) if kind == "inline" else wrapped)
    if kind in ("inline", "thead", "tbody"):
        return children
    if kind in ("link", "image"):
        return _linked(tree, children)
    if kind == "heading":
        return (Node("h", children, tree.tag[1]) if children else Node("p", (tree.markup,)),)
    if kind == "ordered_list":
        return (Node("ol", children, str(tree.attrs.get("start", 1))),)
    return (Node(kind, children, str(tree.attrs.get("style", "")).partition(":")[2]),)


def _wiki(inside: str, embedded: bool) -> Node:
    target, _, label = (part.strip() for part in inside.replace("\\|", "|").partition("|"))
    if embedded and _PICTURE.search(target):
        caption = _SIZE.sub("", label)
        return Node("image", (caption,) if caption else (), target)
    return Node("wiki", (label or target,), target)


def _linked(tree: SyntaxTreeNode, children: Nodes) -> Nodes:
    address = fit(str(tree.attrs.get("href") or tree.attrs.get("src") or ""))
    title = fit(str(tree.attrs.get("title", ""))).replace("\n", " ")
    if tree.type == "image":
        caption = " — ".join(filter(None, (_SIZE.sub("", plain(children)), title)))
        return (Node("image", (caption,) if caption else (), address),)
    aside = f" ({title})" if title else ""
    if web := web_address(address):
        return (Node("link", children or (address,), web), aside)
    if not address.endswith(".md"):
        # Most likely not a link at all, as in "[sic](twice)".
        return ("[", *children, f"]({address})", aside)
    return (Node("wiki", children or (address,), unquote(address).removesuffix(".md")), aside)
