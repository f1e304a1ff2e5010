"""Read a Word document's body as plain text, marked as `html_to_text` marks it.

Headers, footnotes and comments are other parts of the file, and are not read. Tracked changes
count as accepted.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn

from companion.content.books.book_text import LIMIT, BookText, damaged, too_long

_UNPACKED_LIMIT = 10 * LIMIT  # python-docx holds every picture in memory
# Word stores the names of its own styles in English, whatever language it shows them in.
_HEADING = re.compile(r"(?i)heading \d|(?:sub)?title|chapter.*")
_APART = re.compile(r"(?i)toc.*|caption|index.*|table of .*|bibliography")
_PARAGRAPH, _RUN, _CELL = qn("w:p"), qn("w:r"), qn("w:tc")
_NOT_IN_THE_TEXT = {qn("w:del"), qn("w:moveFrom"), qn("w:rt"), qn("w:txbxContent")}


def read(path: Path) -> BookText:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [(member.filename, member.file_size) for member in archive.infolist()]
        markup = sum(size for name, size in sizes if name.endswith((".xml", ".rels")))
        if markup > LIMIT or sum(size for _, size in sizes) > _UNPACKED_LIMIT:
            raise too_long(path)
        document = docx.Document(str(path))
        styles = {style.style_id: style.name or "" for style in document.styles}
        paragraphs = [_marked(each, styles) for each in _within(document.element, _PARAGRAPH)]
        facts = document.core_properties
    except (
        *(zipfile.BadZipFile, zlib.error, OpcError, SyntaxError),  # lxml's errors are of the last
        *(EOFError, LookupError, ValueError, RuntimeError, AttributeError),
    ) as error:
        raise damaged(path, "Word document") from error
    title = next((text for style, text in paragraphs if style.lower() == "title"), "")
    stated = "" if facts.title == "Word Document" else facts.title  # where the file has none
    text = "\n\n".join(text for _, text in paragraphs if text.strip(" \n"))
    return BookText(title.removeprefix("# ") or stated, facts.author, text)


def _within(element: Any, tag: str) -> Iterator[Any]:
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag not in _NOT_IN_THE_TEXT:
            yield from _within(child, tag)


def _marked(paragraph: Any, styles: dict[str, str]) -> tuple[str, str]:
    style = styles.get(paragraph.style, "")
    if _APART.fullmatch(style):
        return style, "\f"
    runs = [run for run in _within(paragraph, _RUN) if not _is_on(run, "vanish")]
    if _HEADING.fullmatch(style):
        heading = " ".join("".join(run.text for run in runs).split())
        return style, heading and f"# {heading}"
    text = "\f" if paragraph.getparent().tag == _CELL else ""
    for mark, alike in groupby(runs, _emphasis):
        said = "".join(run.text for run in alike)
        text += said.replace(said.strip(), f"{mark}{said.strip()}{mark}") if said.strip() else said
    return style, text


def _emphasis(run: Any) -> str:
    return "_" if _is_on(run, "i") else "**" if _is_on(run, "b") else ""


def _is_on(run: Any, name: str) -> bool:
    setting = None if (settings := run.rPr) is None else getattr(settings, name)
    return setting is not None and bool(setting.val)
