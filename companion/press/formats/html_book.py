"""The book as one HTML file, and the markup that the EPUB shares with it."""

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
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

_TAGS = {"quote": "blockquote", "strike": "s"}
_RED_SUIT = re.compile("[♥♦]")


@dataclass(frozen=True)
class FontFace:
    """One `@font-face` rule of book.css."""

    family: str
    url: str
    italic: bool = False
    bold: bool = False


def font_faces(garamond_urls: Mapping[str, str], suit_font_url: str) -> list[FontFace]:
    """`garamond_urls` has the address of each style that the book uses."""
    faces = [
        FontFace(
            "EB Garamond",
            url,
            italic=style in (typeface.ITALIC, typeface.BOLD_ITALIC),
            bold=style in (typeface.BOLD, typeface.BOLD_ITALIC),
        )
        for style, url in garamond_urls.items()
    ]
    return [*faces, FontFace(fonts.SUIT_FAMILY, suit_font_url)]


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
    def picture_url(name: str) -> str:
        return _data_url(book.files[name], name.rpartition(".")[2])

    body = (
        templates()
        .get_template("body.html")
        .render(book=book, picture_url=picture_url, link_to="#{}".format)
    )
    styles = [typeface.REGULAR, typeface.ITALIC]
    if "<strong>" in body:  # each style adds a large font to the file
        styles += [typeface.BOLD, typeface.BOLD_ITALIC]
    garamond_urls = {style: _data_url(fonts.woff(style), "woff") for style in styles}
    script_urls = {
        family: {weight: _data_url(path.read_bytes(), "ttf") for weight, path in files.items()}
        for family, files in script_fonts.bundled_for(body).items()
    }
    page = (
        templates()
        .get_template("book.html")
        .render(
            book=book,
            body=Markup(body),
            font_faces=font_faces(garamond_urls, _data_url(fonts.suit_font(), "ttf")),
            script_fonts=script_urls,
        )
    )
    return page.encode()


def _data_url(data: bytes, kind: str) -> str:
    return f"data:{MEDIA[kind]};base64,{base64.b64encode(data).decode()}"


def suited(text: str) -> Markup:
    """Text with its hearts and diamonds in red."""
    return Markup(_RED_SUIT.sub(r'<span class="red">\g<0></span>', str(escape(text))))


def xhtml(nodes: Nodes, picture_url: Callable[[str], str]) -> Markup:
    """Prose as markup that is both HTML and XML. `picture_url` gives a picture's address."""
    return Markup("".join(_element(node, picture_url) for node in nodes))


def _element(node: Node | str, picture_url: Callable[[str], str]) -> str:
    if isinstance(node, str):
        return suited(node)
    kind, children, arg = node.kind, node.children, escape(node.arg)
    inner = xhtml(children, picture_url)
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
            direction = "rtl" if is_right_to_left(node.arg) else "ltr"
            return re.sub(r"^<\w+", rf'\g<0> lang="{arg}" dir="{direction}"', str(inner))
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
            picture = f'<img src="{picture_url(node.arg)}" alt="{escape(plain(children))}"/>'
            caption = f'<span class="caption">{inner}</span>' if inner else ""
            return f'<span class="picture">{picture}{caption}</span>'
        case "h":
            level = min(max(int(node.arg) + 2, 4), 6)
            return f"<h{level}>{inner}</h{level}>\n"
        case "ol":
            bracketed = ' class="bracketed"' if node.arg.endswith(")") else ""
            return f'<ol start="{node.arg.rstrip(")")}"{bracketed}>{inner}</ol>\n'
        case "table":
            head, rows = xhtml(children[:1], picture_url), xhtml(children[1:], picture_url)
            body = f"<tbody>{rows}</tbody>" if rows else ""
            return f'<div class="table"><table><thead>{head}</thead>{body}</table></div>\n'
        case "th" | "td" if arg:
            return f'<{kind} class="{arg}">{inner}</{kind}>'
    tag = _TAGS.get(kind, kind)
    line_end = "\n" if kind == "p" else ""
    return f"<{tag}>{inner}</{tag}>{line_end}"
