"""Take a player's text and pictures into the book, leaving out all that is private."""

from collections.abc import Sequence
from pathlib import Path

from companion.base.image_types import kind_of
from companion.base.printing import one_line
from companion.base.prose import public
from companion.base.prose.likeness import located_sentences
from companion.base.prose.quotations import quotations
from companion.base.prose.secret_index import SecretIndex, Wording
from companion.base.prose.spans import without
from companion.press import prose_tree
from companion.press.pictures import PictureStore, UnusablePicture, file_name
from companion.press.prose_tree import Node, Nodes
from companion.press.typography import curled


class Secrets:
    """For a manuscript that a script has made. A game's own comes with nothing private in it."""

    def __init__(self, proses: Sequence[str]) -> None:
        self._index = SecretIndex()
        for prose in (prose for prose in proses if "%%" in prose):
            self._index.add(Wording(prose))

    def hidden_in(self, prompt: str) -> str:
        """The prompt, with an ellipsis for each quotation of private text."""
        spans = quotations(prompt) if self._index.secrets else ()
        said = ((span, located_sentences(prompt[span.start : span.end])) for span in spans)
        return without(
            prompt, [span for span, each in said if any(map(self._index.like, each))], "…"
        )


class PrivacyFilter:
    def __init__(self, folder: Path, curl: bool) -> None:
        self.files: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self._album, self._curl = PictureStore(folder), curl
        self._before = " "

    def line(self, text: str) -> str:
        """A name, a prompt or a note."""
        text = one_line(public(text))
        return curled(text) if self._curl else text

    def prose(self, text: str, page: Path | None) -> Nodes:
        """Markdown, in which each picture has become the name of one of `files`."""
        return self._set(prose_tree.parse(public(text)), page, linked=False)

    def keep(self, stem: str, data: bytes, kind: str) -> str:
        name = file_name(stem, data, kind)
        self.files[name] = data
        return name

    def picture(self, address: str, page: Path | None) -> bytes | None:
        """A picture from the journals folder, or None and a warning."""
        try:
            if prose_tree.web_address(address):
                raise UnusablePicture(
                    "is on the web. Save a copy in the journals folder to print it"
                )
            return self._album.read(address, page.resolve().parent if page else None)
        except UnusablePicture as why:
            where = f" in {page.name}" if page else ""
            warning = f"The picture “{one_line(address)[:200]}”{where} is left out: it {why}."
            if warning not in self.warnings:
                self.warnings.append(warning)
            return None

    def _set(self, nodes: Nodes, page: Path | None, linked: bool) -> Nodes:
        done: list[Node | str] = []
        for node in nodes:
            if isinstance(node, str):
                done.append(curled(node, self._before) if self._curl else node)
                self._before = node[-1:] or self._before
                continue
            if node.kind in ("p", "h", "br", "th", "td", "image"):
                self._before = " "
            elif node.kind == "code":
                self._before = "x"
            children = self._set(node.children, page, linked or node.kind == "link")
            node = node._replace(children=children)
            node = self._image(node, page) if node.kind == "image" else node
            done += node.children if linked and node.kind == "link" else [node]
        return tuple(done)

    def _image(self, node: Node, page: Path | None) -> Node:
        if data := self.picture(node.arg, page):
            return node._replace(arg=self.keep("picture", data, kind_of(data)))
        name = prose_tree.plain(node.children) or node.arg.replace("\\", "/").rpartition("/")[2]
        web = prose_tree.web_address(node.arg)
        return Node("link" if web else "em", (f"[Picture: {name}]",), web)
