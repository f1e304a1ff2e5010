"""Remove the headers and licences of Project Gutenberg and Aozora Bunko."""

import re

_LINE = r"(?im)^[ \t\xa0*#_\f]{0,80}+"
_START = re.compile(
    _LINE + r"START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT\s+GUTENBERG"
    r"(?:[^*\n]*\n(?:[^*\n]{1,100}\n){0,2}[^*\n]{0,100}\*{3}.*|.*)"  # a long title runs on
)
_END = re.compile(
    _LINE + r"(?:(?:THE )?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT\s+GUTENBERG"
    r"|END OF (?:TH(?:E|IS) )?E-?TEXT|ENDE DIESES PROJE[CK]T GUTENBERG"
    r"|FIN D[EU] (?:CE |L'E\w+ DU )?PROJE(?:C)?T GUTENBERG"
    r"|START: FULL LICENSE|THE FULL PROJECT GUTENBERG\S* LICENSE|底本[：:])"
)
_FOOT = re.compile(
    _LINE + r"(?:This file should be named|Updated editions will replace the previous"
    r"|Copyright laws are changing all over|The Project Gutenberg E-?text of)"
)
_SMALL_PRINT_START = re.compile(
    _LINE + r"(?:START\W{0,4}THE SMALL PRINT|The Legal Small Print|Information prepared by the "
    r"Project Gutenberg legal|More information about this book is at the top)"
)
_SMALL_PRINT_END = re.compile(_LINE + r"END\W{0,4}THE SMALL PRINT.*")
_FIELD = re.compile(
    _LINE + r"(?:Title|Author|Language|Release Date|Posting Date|Character set encoding|Edition"
    r"|Credits|Translator|Editor|Illustrator|Original publication)[*_]*:.*(?:\n[ \t]+\S.*)*"
)
_LEGAL = re.compile(
    r"(?i)gutenberg|\be-?(?:text|book)|copyright|licen[cs]e|royalt|warrant[yi]|donation|header"
    r"|you may (?:copy|use|distribute)|th(?:is|ese) files?\b|public domain|volunteers"
    r"|small print|legal|liab(?:le|ility)|refund|damages|indemni|ascii|electronic"
)
_PARAGRAPH = re.compile(r"(?:[ \t]{0,80}\S.*\n?){1,30}")
_AOZORA_KEY = re.compile(r"\A.{0,300}?\n-{20,}\n.{0,2000}?\n-{20,}\n", re.DOTALL)
_RUBY = re.compile(r"《[\u3041-\u30ff]+》|｜|※?［＃[^］\n]{0,200}］")
_HEAD = 30_000  # no header or footer is longer


def credits(text: str) -> tuple[str, str]:
    """The title and the author, where a header gives them."""
    head = text[:_HEAD]
    title, author = (
        re.search(rf"(?m)^[ *]*{field}\**: *(\S.*)", head) for field in ("Title", "Author")
    )
    banner = re.search(
        r"(?i)Project Gutenberg(?:'s)? E-?(?:text|book)(?: of|,) "
        r"([^*\n]+?)(?:,? by ([^*\n]*))?\**$",
        next((line for line in _edge_lines(text) if "gutenberg" in line.lower()), "").rstrip(),
    )
    banner_title, banner_author = (banner[1], banner[2] or "") if banner else ("", "")
    return title[1] if title else banner_title, author[1] if author else banner_author


def _edge_lines(text: str) -> list[str]:
    return [*text[:500].split("\n"), *text[-500:].split("\n")]


def unwrap(text: str) -> str:
    """What lies inside the wrapper; of several books in one file, each in turn."""
    if "［＃" in text or _RUBY.search(text, 0, _HEAD):
        text = _RUBY.sub("", _AOZORA_KEY.sub("", text))
    _, *books = parts = _START.split(text)
    return "\n\n\f\n\n".join(_body(book, marked=bool(books)) for book in books or parts)


def _body(text: str, marked: bool) -> str:
    """One book's text without its small print and footer. `marked` if a START line opened it."""
    closing, end = _SMALL_PRINT_END.search(text), _END.search(text)
    if closing and closing.start() < _HEAD and not (end and end.start() < closing.start()):
        # In a short book the small print is near both ends. It is the foot if little follows.
        after = text[closing.end() : end.start() if end else closing.end() + _HEAD]
        before = _PARAGRAPH.findall(text, 0, closing.start())
        story = sum(len(paragraph) for paragraph in before if not _LEGAL.search(paragraph))
        if len(after.split()) >= 10 and (story < 1500 or len(after) > 500):
            text = text[closing.end() :]
            end = _END.search(text)
    if end:
        text = text[: end.start()]
    if closing and _SMALL_PRINT_END.search(text):
        text = _text_above_footer(_SMALL_PRINT_START, text)
    if not marked and "gutenberg" in text[:1000].lower():
        text = text[_header_end(text) :]
    return _text_above_footer(_FOOT, _text_above_footer(_SMALL_PRINT_START, text), 1500)


def _text_above_footer(foot: re.Pattern[str], text: str, story: int = 50) -> str:
    """The text above a footer's line.

    Such lines are found in headers too, so one counts only near the end, and after `story`
    characters.
    """
    found = foot.search(text, max(len(text) - _HEAD, story))
    return text[: found.start()] if found else text


def _header_end(text: str) -> int:
    """Where a header with no START line ends: at the last paragraph that sounds like one."""
    end = story = 0
    for paragraph in _PARAGRAPH.finditer(text, 0, _HEAD):
        if _FIELD.match(paragraph[0]) or _LEGAL.search(paragraph[0]):
            end, story = paragraph.end(), 0
        elif (story := story + len(paragraph[0])) > 250:
            break
    return end if text[end : end + 1000].strip() else 0
