"""Read one line of Markdown as plain text, by markdown-it's inline tokens."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """An address has a dot, a slash, `#` or `%20`, so `[sic](twice)` stays as typed."""
        return bool(re.search("[./]|^#.|%20", url))


def _emphasis_or_strike(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**「光」**`, and Chinese and Japanese have no spaces."""
    start, known = state.pos, len(state.delimiters)
    if not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    before = state.src[start - 1 : start] or " "
    after = state.src[state.pos : state.pos + 1] or " "
    if state.src[start] != "_":
        for delimiter in state.delimiters[known:]:
            delimiter.open |= before.isalnum() and not after.isspace()
            delimiter.close |= after.isalnum() and not before.isspace()
            # A phone puts a space after each word that it suggests.
            delimiter.close |= state.src[start - 1 : state.pos] == " **" and after in " .,;:!?"
    return True


def _parser() -> MarkdownIt:
    parser = _Parser("zero").enable(["emphasis", "strikethrough", "escape", "link"])
    parser.disable("normalize")  # it would replace control characters
    parser.inline.ruler.at("emphasis", _emphasis_or_strike)
    parser.inline.ruler.disable("strikethrough")
    parser.parseInline("[*a*](b.c)")  # two threads must not be the first to use it
    return parser


_PARSER = _parser()


def text_of(line: str) -> str:
    (inline,) = _PARSER.parseInline(line)
    return "".join(token.content for token in inline.children or () if token.type == "text")
