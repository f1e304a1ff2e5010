"""Read a Word document's body as plain text: mammoth makes HTML of it, for `html_to_text`.

Headers, notes, comments, text boxes and hidden text are left out. Tracked changes count as
accepted.
"""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

import mammoth

from companion.base import zips
from companion.content.books.book_text import LIMIT, BookText, damaged, too_long
from companion.content.books.html_to_text import from_html

_UNPACKED_LIMIT = 10 * LIMIT  # with its pictures
_BODY = re.compile(r"word/document\d*\.xml")
_PROPERTIES = "docProps/core.xml"
# Word stores the names of its own styles in English, whatever language it shows them in.
_STYLE_MAP = """
p[style-name='title'] => h1.title:fresh
p[style-name='subtitle'] => h2:fresh
p[style-name^='heading '] => h2:fresh
p[style-name^='chapter'] => h2:fresh
p[style-name^='toc'] => aside:fresh
p[style-name^='index'] => aside:fresh
p[style-name^='table of '] => aside:fresh
p[style-name='caption'] => aside:fresh
p[style-name='bibliography'] => aside:fresh
"""
_TITLE = re.compile(r'(?s)<h1 class="title">(.*?)</h1>')
# mammoth would print these.
_NOT_PROSE = {"drawing", "pict", "object", "footnoteReference", "endnoteReference"}
# mammoth drops the words inside these, or fails at a link that leads nowhere.
_WRAPPERS = {"hyperlink", "fldSimple", "ruby", "rubyBase", "dir", "bdo"}


def read(path: Path) -> BookText:
    try:
        with zipfile.ZipFile(path) as archive:
            document = _text_parts(archive, path)
            stated_title, author = _title_and_author(archive)
        html = mammoth.convert_to_html(
            document, style_map=_STYLE_MAP, include_embedded_style_map=False
        ).value
    except (
        *(*zips.UNREADABLE, ElementTree.ParseError, ExpatError),
        # mammoth has no error of its own. With no body to be found, it raises OSError.
        *(LookupError, TypeError, AttributeError, OSError),
    ) as error:
        raise damaged(path, "Word document") from error
    title = _TITLE.search(html)
    return BookText(from_html(title[1]) if title else stated_title, author, from_html(html))


def _text_parts(archive: zipfile.ZipFile, path: Path) -> io.BytesIO:
    """The document again, with no pictures, and with only the prose of its body."""
    members = archive.infolist()
    markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    if zips.unpacked_size(markup) > LIMIT or zips.unpacked_size(members) > _UNPACKED_LIMIT:
        raise too_long(path)
    document = io.BytesIO()
    with zipfile.ZipFile(document, "w") as copy:
        for name in {member.filename for member in markup}:
            data = zips.unpack(archive, archive.getinfo(name))
            copy.writestr(name, _only_prose(data) if _BODY.fullmatch(name) else data)
    return document


def _only_prose(body: bytes) -> bytes:
    root = ElementTree.fromstring(body)
    for element in root.iter():
        namespace, _, name = element.tag.rpartition("}")
        if name in _NOT_PROSE or (name == "r" and _is_hidden(element)):
            element.clear()
            element.tag = namespace + "}r"
        elif name in _WRAPPERS:
            element.tag = namespace + "}smartTag"  # which mammoth reads straight through
    data: bytes = ElementTree.tostring(root, encoding="utf-8")
    return data


def _is_hidden(run: ElementTree.Element) -> bool:
    setting = run.find("{*}rPr/{*}vanish")
    return setting is not None and {"0", "false", "off"}.isdisjoint(setting.attrib.values())


def _title_and_author(archive: zipfile.ZipFile) -> tuple[str, str]:
    if _PROPERTIES not in archive.namelist():
        return "", ""
    properties = ElementTree.fromstring(zips.unpack(archive, archive.getinfo(_PROPERTIES)))
    return properties.findtext("{*}title", ""), properties.findtext("{*}creator", "")
