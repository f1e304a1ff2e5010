"""The book as one HTML file, and the markup that the EPUB shares with it."""

import base64
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from companion.base import image_types
from companion.base.language import is_right_to_left
from companion.glyph import typeface
from companion.press import fonts, script_fonts
from companion.press.book.book_model import BookModel
from companion.press.prose.prose_tree import Node, Nodes, plain

MEDIA = image_types.MEDIA | {"svg": "image/svg+xml", "ttf": "font/ttf", "woff": "font/woff"}
PIPS = "Pips"

_TAGS = {"quote": "blockquote", "strike": "s"}
_RED = re.compile("[♥♦]")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"suited": suited, "xhtml": xhtml}
    return environment


def render(book: BookModel) -> bytes:
    def source(name: str) -> str:
        return _inline(book.files[name], name.rpartition(".")[2])

    template = templates().get_template("book.html")
    body = templates().get_template("body.html").render(book=book, source=source, to="#{}".format)
    used = [
        typeface.ROMAN,
        typeface.ITALIC,
        *[typeface.BOLD, typeface.BOLD_ITALIC] * ("<strong>" in body),
    ]
    type = {style: _inline(fonts.woff(style), "woff") for style in used}
    type[PIPS] = _inline(fonts.pips(), "ttf")
    scripts = {
        family: {weight: _inline(path.read_bytes(), "ttf") for weight, path in files.items()}
        for family, files in script_fonts.bundled_for(body).items()
    }
    return template.render(book=book, body=Markup(body), type=type, scripts=scripts).encode()


def _inline(data: bytes, kind: str) -> str:
    return f"data:{MEDIA[kind]};base64,{base64.b64encode(data).decode()}"


def suited(text: str) -> Markup:
    """Text with its hearts and diamonds in red."""
    return Markup(_RED.sub(r'<span class="red">\g<0></span>', str(escape(text))))


def xhtml(nodes: Nodes, source: Callable[[str], str]) -> Markup:
    """Prose as markup that is both HTML and XML. `source` gives a picture's address."""
    return Markup("".join(_element(node, source) for node in nodes))


def _element(node: Node | str, source: Callable[[str], str]) -> str:
    if isinstance(node, str):
        return suited(node)
    kind, children, arg = node.kind, node.children, escape(node.arg)
    inner = xhtml(children, source)
    match kind:
        case "br" | "rule":
            return "<br/>" if kind == "br" else "<hr/>\n"
        case "code":
            return f"<code>{arg}</code>"
        case "pre":
            return f"<pre><code>{arg}</code></pre>\n"
        case "link":
            return f'<a href="{arg}" rel="noreferrer">{inner}</a>'
        case "language":
            way = "rtl" if is_right_to_left(node.arg) else "ltr"
            return re.sub(r"^<\w+", rf'\g<0> lang="{arg}" dir="{way}"', str(inner))
        case "indent":
            return "\u2002" * int(node.arg)
        case "mention":
            return ""
        case "p" if node.arg:
            return f'<p class="{arg}">{inner}</p>\n'
        case "li" if node.arg:
            box = f'<span class="box">{"☑" if node.arg == "done" else "☐"}</span>'
            return f'<li class="task">{box}{inner}</li>'
        case "callout":
            return f'<div class="callout" role="note">{inner}</div>\n'
        case "note_mark":
            return f"<sup>{arg}</sup>"
        case "footnote":
            return f'<div class="footnote" role="note"><sup>{arg}</sup> {inner}</div>\n'
        case "aside":
            return f'<span class="inline-note"> [{inner}]</span>'
        case "wiki" | "embed":
            return f'<span class="wiki">{inner}</span>'
        case "image":
            picture = f'<img src="{source(node.arg)}" alt="{escape(plain(children))}"/>'
            caption = f'<span class="caption">{inner}</span>' if inner else ""
            return f'<span class="picture">{picture}{caption}</span>'
        case "h":
            level = min(max(int(node.arg) + 2, 4), 6)
            return f"<h{level}>{inner}</h{level}>\n"
        case "ol":
            bracketed = ' class="bracketed"' * node.arg.endswith(")")
            return f'<ol start="{node.arg.rstrip(")")}"{bracketed}>{inner}</ol>\n'
        case "table":
            head, rows = xhtml(children[:1], source), xhtml(children[1:], source)
            body = f"<tbody>{rows}</tbody>" if rows else ""
            return f'<div class="table"><table><thead>{head}</thead>{body}</table></div>\n'
        case "th" | "td" if arg:
            return f'<{kind} class="{arg}">{inner}</{kind}>'
    tag = _TAGS.get(kind, kind)
    return f"<{tag}>{inner}</{tag}>" + "\n" * (kind == "p")
