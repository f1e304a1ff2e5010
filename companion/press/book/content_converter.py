"""Convert a manuscript's text and pictures into the text, prose trees and files of a book.

`app/privacy` has decided what is public before the press sees it. Text that is still marked
`%%private%%` is dropped here too, as a last guard.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from companion.base.image_types import kind_of
from companion.base.printing import one_line
from companion.base.prose import public
from companion.base.prose.quotations import quotations
from companion.base.prose.spans import replaced
from companion.glyph import drawing_files, drawing_svg
from companion.glyph.drawing import Drawing
from companion.host.picture_opener import PictureOpener
from companion.host.typesetter import Typesetter
from companion.press.book.footnotes import without_marks
from companion.press.pictures import PictureStore, UnusablePicture, file_name
from companion.press.prose import prose_tree
from companion.press.prose.embeds import with_notes
from companion.press.prose.markdown_rules import web_address
from companion.press.prose.prose_tree import Node, Nodes
from companion.press.prose.typography import line_with_typography, with_typography

_WHY_NOT_EMBEDDED = (
    "only a Markdown note of your own in the journals folder is printed, and not one that another "
    "note embeds. Put it there, or paste its text into the entry"
)
_MARKUP = re.compile(r"[*_=~`\[]")


def _without_markup(quotation: str) -> str:
    # Parsed inside quotation marks, "1750. A year" cannot be taken for a list, nor "# 3" for a
    # heading. The marks are then cut off again.
    return prose_tree.plain(prose_tree.parse(f"“{without_marks(quotation)}”"))[1:-1]


class ContentConverter:
    """As it converts, it gathers the book's `files`, and `warnings` of what was left out."""

    def __init__(
        self,
        folder: Path,
        *,
        notes: Mapping[str, str],
        language: str,
        settled: bool,
        typographic: bool,
        glyph_backgrounds: bool,
        typesetter: Typesetter | None,
        picture_opener: PictureOpener,
    ) -> None:
        """`notes` are the Markdown notes that entries embed. `settled` means that the player has
        named the language. See `compose` for `typographic` and `glyph_backgrounds`.
        """
        self.files: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._store = PictureStore(folder)
        self._notes = notes
        self.language, self._settled = language, settled
        self.typographic, self.glyph_backgrounds = typographic, glyph_backgrounds
        self._typesetter, self._picture_opener = typesetter, picture_opener

    def line(self, text: str) -> str:
        """A name, a heading or a note, as one line of plain text."""
        text = one_line(public(text))
        return line_with_typography(text) if self.typographic else text

    def prompt(self, text: str) -> str:
        """Like `line`. Where the prompt quotes the player, their Markdown syntax is removed."""
        text = one_line(public(text))
        if _MARKUP.search(text):
            text = replaced(text, quotations(text), _without_markup)
        return self.line(text)

    def prose(self, text: str, page: Path | None) -> Nodes:
        """Markdown as a tree, in which each picture's address has become a key of `files`."""
        nodes = prose_tree.parse(public(text))
        nodes = self._with_pictures(with_notes(nodes, self._notes), page, inside_link=False)
        return (
            with_typography(nodes, self.language, settled=self._settled)
            if self.typographic
            else nodes
        )

    def sentence(self, text: str) -> Nodes:
        """Plain words of the player's. To carry their language they must be a paragraph."""
        text = one_line(without_marks(public(text)))
        if not text:
            return ()
        if not self.typographic:
            return (text,)
        return with_typography((Node("p", (text,)),), self.language, settled=self._settled)

    def add_file(self, stem: str, data: bytes, kind: str) -> str:
        """Gives the file's name in the book. `kind` is its extension."""
        name = file_name(stem, data, kind)
        self.files[name] = data
        return name

    def picture(self, address: str, page: Path | None) -> bytes | None:
        """A picture from the journals folder, or None and a warning."""
        try:
            if web_address(address):
                raise UnusablePicture(
                    "is on the web. Save a copy in the journals folder to print it"
                )
            beside = page.resolve().parent if page else None
            return self._store.read(address, beside, self._typesetter, self._picture_opener)
        except UnusablePicture as why:
            self._warn("picture", address, page, f"it {why}")
            return None

    def picture_file(self, address: str, page: Path | None) -> str:
        """Take in a drawing or a picture. Gives its name in the book; or nothing, and a warning."""
        if sketch := drawing_files.load(address, self._store.folder):
            drawn = drawing_svg.alone(sketch, paper=self.glyph_backgrounds)
            return self.add_file("picture", drawn.encode(), "svg")
        data = self.picture(address, page)
        return self.add_file("picture", data, kind_of(data)) if data else ""

    def drawing(self, name: str) -> Drawing | None:
        """A spell's own drawing, if it has one; or None and a warning."""
        found = drawing_files.load(name, self._store.folder)
        if name and not found and drawing_files.lost(name) not in self.warnings:
            self.warnings.append(drawing_files.lost(name))
        return found

    def _warn(self, what: str, name: str, page: Path | None, why: str) -> None:
        where = f" in {page.name}" if page else ""
        warning = f"The {what} “{one_line(name)[:200]}”{where} is left out: {why}."
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _with_pictures(self, nodes: Nodes, page: Path | None, inside_link: bool) -> Nodes:
        """Take in each picture, and warn of each embedded note that could not be found.

        A picture on the web becomes a link. Inside another link, only its text is kept.
        """
        done: list[Node | str] = []
        for node in nodes:
            if isinstance(node, str):
                done.append(node)
                continue
            children = self._with_pictures(node.children, page, inside_link or node.kind == "link")
            node = node._replace(children=children)
            if node.kind == "embed":
                self._warn("embedded note", node.arg, page, _WHY_NOT_EMBEDDED)
                node = node._replace(kind="wiki")
            node = self._image(node, page) if node.kind == "image" else node
            done += node.children if inside_link and node.kind == "link" else [node]
        return tuple(done)

    def _image(self, node: Node, page: Path | None) -> Node:
        """The picture in the book; or, if it cannot be printed, its name in brackets."""
        if file := self.picture_file(node.arg, page):
            return node._replace(arg=file)
        name = prose_tree.plain(node.children) or node.arg.replace("\\", "/").rpartition("/")[2]
        web = web_address(node.arg)
        return Node("link" if web else "em", (f"[Picture: {name}]",), web)
