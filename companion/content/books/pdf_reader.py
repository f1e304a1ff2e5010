"""Read a PDF's text as a plain-text book: in paragraphs, without running heads or footnotes.

A PDF holds only letters and their places, so all of that is judged from where each line stands.
"""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from math import hypot
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from companion.base.errors import UserError
from companion.content.books.book_text import LIMIT, BookText, damaged, too_long

PAGE_LIMIT = 5000

_ONE_AT_A_TIME = threading.Lock()  # PDFium cannot be called from two threads
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")  # U+FFFE is a hyphen at a line's end
_UNKNOWN = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_CLOSED = re.compile(r"[.!?…:。！？؟\"'”’»)」—]$")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d+(?: ?(?:of|/) ?\d+)?|[ivxl]+)\W*")
_REFERENCE = re.compile(r"(?<=[^\s\d])\d{1,3}\b")  # to a note, if it is raised
_NOTE_MARK = re.compile(r"[\d*†‡\[¹²³]")
_FILE_NAME = re.compile(r"(?i)\.\w{3,4}$|^(?:microsoft word|untitled)")


class _TextLine(NamedTuple):
    text: str
    left: float
    right: float
    base: float  # its height above the foot of the page
    size: float


def read(path: Path) -> BookText:
    with _ONE_AT_A_TIME:
        facts, pages = _load(path)
    said = "".join(line.text for page in pages for line in page)
    if len(said) < 20 * len(pages):
        raise UserError(
            f"{path.name} is a PDF of pictures, with little or no text in it. Have its text "
            "recognised (OCR), or use another edition."
        )
    if len(_UNKNOWN.findall(said)) > len(said) / 20:
        raise UserError(
            f"{path.name} is a PDF whose fonts do not say which letter is which, so its text would "
            "be garbled. Have its text recognised (OCR), or use another edition."
        )
    title = "" if _FILE_NAME.search(facts["Title"]) else facts["Title"]
    return BookText(title, facts["Author"], "".join(_paragraph_text(pages)))


def _load(path: Path) -> tuple[dict[str, str], list[list[_TextLine]]]:
    pages, size = [], 0
    try:
        with path.open("rb") as file, closing(pdfium.PdfDocument(file)) as document:
            if len(document) > PAGE_LIMIT:
                raise UserError(
                    f"{path.name} is over the limit of {PAGE_LIMIT:,} pages. Use a part of it."
                )
            for page in document:
                with closing(page), closing(page.get_textpage()) as letters:
                    if (size := size + letters.count_chars()) > LIMIT:
                        raise too_long(path)
                    pages.append(list(_lines(letters)))
            return {key: document.get_metadata_value(key) for key in ("Title", "Author")}, pages
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", 0) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UserError(
                f"{path.name} is locked with a password or DRM. Use an unlocked copy."
            ) from error
        raise damaged(path, "PDF") from error


def _lines(letters: Any) -> Iterator[_TextLine]:
    last = letters.count_chars() - 1

    def index(at: int) -> int:
        return int(min(max(raw.FPDFText_GetCharIndexFromTextIndex(letters, at), 0), last))

    for found in _LINE.finditer(letters.get_text_range()):
        text = found[0].rstrip()
        inked = [at for at, letter in enumerate(text, found.start()) if not letter.isspace()]
        # Not by the ends alone, where a large initial or the mark of a note may stand.
        some = [index(inked[(len(inked) - 1) * n // 4]) for n in range(5)]
        base, size = map(median, zip(*(_base_and_size(letters, at) for at in some), strict=True))
        lefts, _, rights, _ = zip(*map(letters.get_charbox, some), strict=True)
        for mark in reversed(list(_REFERENCE.finditer(text))):
            if letters.get_charbox(index(found.start() + mark.start()))[1] > base + size / 6:
                text = text[: mark.start()] + text[mark.end() :]
        yield _TextLine(text.replace("\ufffe", "-"), min(lefts), max(rights), base, size)


def _base_and_size(letters: Any, index: int) -> tuple[float, float]:
    left, base, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(letters, index, left, base)
    raw.FPDFText_GetMatrix(letters, index, matrix)
    return base.value, abs(raw.FPDFText_GetFontSize(letters, index) * hypot(matrix.c, matrix.d))


def _paragraph_text(pages: list[list[_TextLine]]) -> Iterator[str]:
    """Each line, after the break that its place calls for: a new line, paragraph or heading."""
    sizes: Counter[int] = Counter()
    for line in (line for page in pages for line in page):
        sizes[round(line.size)] += len(line.text)
    size = sizes.most_common(1)[0][0] or 1
    drops = [a.base - b.base for page in pages for a, b in pairwise(page) if a.base - b.base > 1]
    leading = Counter(map(round, drops)).most_common(1)[0][0] if drops else size
    above = None
    for page in _without_margins(pages, size, leading):
        width = max((line.right - line.left for line in page), default=0)
        margin = min((line.left for line in page), default=0)
        for line in page:
            if heading := line.size > 1.15 * size:
                yield f"\n\n# {line.text}\n"
            elif above is None:
                yield f"\n{line.text}"
            else:
                # At the top of a page or a column, the margin is not that of the line above.
                below = above.base - line.base > 0
                spaced = below and above.base - line.base > 1.25 * leading + 1
                indented = line.left > (above.left if below else margin) + size / 2
                short = above.right - above.left < 0.7 * width
                verse = line.right - line.left < 0.7 * width and below and not indented
                ended = (indented or (short and not verse)) and _CLOSED.search(above.text)
                yield ("\n\n" if spaced or ended else "\n") + line.text
            above = None if heading else line


def _without_margins(
    pages: list[list[_TextLine]], size: float, leading: float
) -> Iterator[list[_TextLine]]:
    """Each page's lines, without running heads, page numbers or footnotes.

    A running head is a line at the top or the foot that other pages have there too. A footnote is
    in small type, and begins with its mark.
    """

    def shape(line: _TextLine) -> tuple[str, int]:
        return re.sub(r"[\W\d]+", "", line.text), round(line.base / 4)

    def outermost(page: list[_TextLine]) -> list[_TextLine]:
        """The top and bottom rows, where space sets them off."""
        found = []
        for sign in (1, -1):
            edge = max((sign * line.base for line in page), default=0)
            near = [line for line in page if edge - sign * line.base < 1.1 * leading + 0.5]
            found += near if all(edge - sign * line.base < size / 2 for line in near) else []
        return found

    edges = list(map(outermost, pages))
    seen = Counter(each for lines in edges for each in set(map(shape, lines)))
    rows = Counter(height for _, height in seen.elements())
    # A chapter's name may head one page alone, but it stands where the other heads do.
    repeated = Counter(height for text, height in seen.elements() if seen[text, height] > 1)
    running = {row for row, count in repeated.items() if count > max(rows[row] / 2, len(pages) / 5)}
    for page, lines in zip(pages, edges, strict=True):
        heads = [n for n in lines if _PAGE_NUMBER.fullmatch(n.text) or shape(n)[1] in running]
        body, in_note = [], False
        for line in page:
            in_note = line.size < 0.92 * size and (in_note or bool(_NOTE_MARK.match(line.text)))
            if not (in_note or line in heads):
                body.append(line)
        yield body
