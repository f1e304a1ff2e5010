"""The Markdown parser, with rules for what Obsidian writes and for what writers type."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from urllib.parse import quote, urlsplit

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.rules_inline.state_inline import Delimiter
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from companion.base.prose.blocks import front_matter
from companion.base.prose.inline import WIKILINK, inline_spans
from companion.base.prose.typed_signs import LINE_BREAK_TAG, TAG_KINDS, TAGGED

InlineRule = Callable[[StateInline, bool], bool]

_WIKILINK = re.compile(WIKILINK)
_NOTE_MARK = re.compile(r"\[\^([^\s\[\]]{1,40})\]")
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+:", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9][a-z0-9.-]*(:\d+)?")
_WORD = re.compile(r"[^\W\d_]{2}")
_CODE = re.compile(r"\w\(|[{}|\\]| = |\w {3,}\w")  # or a drawing, or columns
_PROPERTY = re.compile(r"---\n[\w-]+:")
_CLOSING_FENCE = re.compile(r"(?m)^[ \t>]*+([`~])\1{2,}[ \t]*$")
_LINE_BREAK_TAG = re.compile(rf"{LINE_BREAK_TAG}[ \t]*\n?")
_TAGGED = re.compile(TAGGED)
_RAISED = re.compile(r"<(sup|sub)>(\d{1,9}|st|nd|rd|th)</\1>")
_DIGITS = {
    "sup": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_FORMULA = re.compile(r"\$\$[^$]{1,2000}+\$\$|\$(?!\s)[^$\n]{1,300}+(?<!\s)\$(?!\d)")
_TEX = re.compile(r"\\[a-z]{2}|[_^]\{")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def web_address(address: str) -> str:
    """An address that is safe to link to, properly escaped, or the empty string."""
    try:
        parts = urlsplit(address)
        host = (parts.hostname or "").encode("idna").decode()
        if parts.port:
            host += f":{parts.port}"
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
        return bool(web_address(url)) or url.startswith("obsidian://") or not _SCHEME.match(url)

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def parser() -> MarkdownIt:
    made = _Parser("commonmark", {"html": False, "store_labels": True, "maxNesting": 40})
    made.enable(["table", "strikethrough"])
    block, inline = made.block.ruler, made.inline.ruler
    block.at("code", _indented_code)
    block.at("fence", _fence, {"alt": _INTERRUPTS})
    block.at("reference", _definition)
    block.at("paragraph", _paragraph)
    block.before("hr", "properties", _properties)
    block.before("reference", "footnote", footnote_def, {"alt": ["paragraph", "reference"]})
    inline.at("newline", _keeping_indent(rules_inline.newline))
    inline.at("escape", _keeping_indent(rules_inline.escape))
    inline.at("emphasis", _after_a_space(_beside_wide_text(emphasis.tokenize)))
    inline.at("strikethrough", _beside_wide_text(strikethrough.tokenize))
    inline.before("escape", "wikilink", _wikilink)
    inline.before("escape", "formula", _formula)
    inline.before("autolink", "tag", _tag)
    inline.before("link", "note_mark", _note_mark)
    inline.before("link", "inline_note", _inline_note)
    inline.before("emphasis", "mark", _mark)
    made.inline.ruler2.before("emphasis", "mark", _pair_marks)
    made.parse("*a*")  # its first use builds tables, and is not thread-safe
    return made


def _indented_code(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A writer indents paragraphs and verse, so only what looks like code is taken for it."""
    if not state.is_code_block(line):
        return False
    last = line + 1
    while last < end and not state.isEmpty(last) and state.is_code_block(last):
        last += 1
    text = state.getLines(line, last, 0, False)
    is_code = _CODE.search(text) or not _WORD.search(text)
    return bool(is_code) and rules_block.code(state, line, end, silent)


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A fence that nothing closes ends at a blank line. Such a line of tildes parts two scenes."""
    if not rules_block.fence(state, line, end, True):
        return False
    if silent:
        return True
    if "closers" not in state.env:
        state.env["closers"] = {
            each[1]: each.start() for each in _CLOSING_FENCE.finditer(state.src)
        }
    typed = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if state.env["closers"].get(typed[0], 0) < state.eMarks[line]:
        if not typed.strip("~ "):
            state.push("hr", "hr", 0).map = [line, line + 1]
            state.line = line + 1
            return True
        end = next((at for at in range(line, end) if state.isEmpty(at)), end)
    return rules_block.fence(state, line, end, silent)


def _definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`[label]: address` is also made a paragraph, to be printed unless a link uses it."""
    known = len(state.env.get("references", ()))
    if not rules_block.reference(state, line, end, silent):
        return False
    if not silent:
        labels = state.env["references"]
        opening = state.push("paragraph_open", "p", 1)
        opening.map = [line, state.line]
        new_label = next(reversed(labels)) if len(labels) > known else ""
        opening.meta = {"indent": 0, "defines": new_label}
        inline = state.push("inline", "", 0)
        inline.content = "\\" + state.getLines(line, state.line, state.blkIndent, False).strip()
        inline.children = []
        state.push("paragraph_close", "p", -1)
    return True


def _paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    indent = max(state.sCount[line] - state.blkIndent, 0)
    rules_block.paragraph(state, line, end, silent)
    state.tokens[-3].meta["indent"] = indent
    return True


def _properties(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Front matter, which comes along when a note is pasted."""
    start = state.bMarks[line]
    if state.level or not (line == 0 or _PROPERTY.match(state.src, start)):
        return False
    found = front_matter(state.src[start : start + 20_000]).strip("\n")
    lines = found.split("\n")
    if len(lines) < 3 or "\n\n" in found or lines[0].strip() != "---":
        return False
    state.line = line + len(lines)
    token = state.push("properties", "", 0)
    token.content, token.map = "\n".join(lines[1:-1]), [line, state.line]
    return True


def _keeping_indent(rule: InlineRule) -> InlineRule:
    """Markdown drops the spaces after a line break. Verse needs them, so they are counted."""

    def keeping(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        _, broken, spaces = state.src[start : state.pos].partition("\n")
        if broken and not silent:
            state.tokens[-1].meta["indent"] = len(spaces.expandtabs(4))
        return True

    return keeping


def _beside_wide_text(rule: InlineRule) -> InlineRule:
    """CommonMark wants a space outside `**…。**`, and Chinese and Japanese have no spaces."""

    def lenient(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start] or " ", state.src[state.pos :][:1] or " "
        if any(unicodedata.east_asian_width(char) in "WF" for char in before + after):
            for delimiter in state.delimiters[known:]:
                if delimiter.marker != ord("_"):
                    delimiter.open |= _is_punctuation(after) and before.isalnum()
                    delimiter.close |= _is_punctuation(before) and after.isalnum()
        return True

    return lenient


def _after_a_space(rule: InlineRule) -> InlineRule:
    """A phone puts a space after each word that it suggests, and so writes `**bold **`."""

    def lenient(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        after = state.src[state.pos : state.pos + 1]
        if state.src[start - 1 : state.pos] == " **" and (not after.strip() or after in ".,;:!?"):
            for delimiter in state.delimiters[known:]:
                delimiter.close = True
        return True

    return lenient


def _formula(state: StateInline, silent: bool) -> bool:
    """Obsidian's mathematics is set as code, so that Markdown takes none of its signs."""
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if not match or not _TEX.search(match[0]):
        return False
    if not silent:
        state.push("code_inline", "code", 0).content = match[0].replace("\n", " ")
    state.pos = match.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """The HTML that stands for a line break or for emphasis. No tag or attribute is passed on."""
    start, limit = state.pos, state.posMax
    if state.src[start] != "<":
        return False
    if match := _LINE_BREAK_TAG.match(state.src, start, limit):
        if not silent:
            state.push("hardbreak", "br", 0).info = match[0]
    elif match := _RAISED.match(state.src, start, limit):
        if not silent:
            token = state.push("text_special", "", 0)
            token.content = match[2].translate(_DIGITS[match[1]])
            state.push("tag", "", 0).info = match[0]
    elif match := _TAGGED.match(state.src, start, limit):
        if not silent:
            kind = TAG_KINDS[match["tag"].lower()] or "tag"
            state.pos, state.posMax = match.span("inside")
            signs = state.src[start : state.pos] + state.src[state.posMax : match.end()]
            state.push(f"{kind}_open", "", 1).info = signs
            state.md.inline.tokenize(state)
            state.push(f"{kind}_close", "", -1)
    else:
        return False
    state.pos, state.posMax = match.end(), limit
    return True


def _is_punctuation(char: str) -> bool:
    return unicodedata.category(char)[0] in "PS"


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = _WIKILINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("wiki", "", 0)
        token.content, token.markup = match[2].replace("\n", " "), match[1]
    state.pos = match.end()
    return True


def _note_mark(state: StateInline, silent: bool) -> bool:
    """Obsidian puts a note's text at the foot of the page, so it may be in another entry."""
    match = _NOTE_MARK.match(state.src, state.pos, state.posMax)
    defined = state.env.get("footnotes", {}).get("refs", {})
    if not match or not (match[1].isdigit() or f":{match[1]}" in defined):
        return False
    if not silent:
        state.push("note_mark", "", 0).content = match[1]
    state.pos = match.end()
    return True


def _inline_note(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("^[", state.pos, state.posMax):
        return False
    end, limit = parseLinkLabel(state, state.pos + 1), state.posMax
    if end <= state.pos + 2 or state.src[state.pos + 2] in "[^":
        return False
    if not silent:
        state.pos, state.posMax = state.pos + 2, end
        state.push("aside_open", "", 1)
        state.md.inline.tokenize(state)
        state.push("aside_close", "", -1)
    state.pos, state.posMax = end + 1, limit
    return True


def _mark(state: StateInline, silent: bool) -> bool:
    """`==marked==` text. `base.prose` decides which `==` open or close it, here as everywhere."""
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
