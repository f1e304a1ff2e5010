"""The player's Markdown: no word is lost on the way in, and none changes meaning on the way out."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.dates import ordinal
from companion.press.formats import markdown
from companion.press.prose.markdown_rules import web_address
from companion.press.prose.prose_tree import Node, parse, plain, walk
from companion.press.prose.quotation_marks import curled


def kinds(text):
    return [node.kind for node in walk(parse(text)) if isinstance(node, Node)]


@pytest.mark.parametrize(
    "text",
    [
        "| a |\n|---|\n| b | moth |",
        "[note]: moth",
        "A claim.[^1]\n\n[^1]: moth",
        ">" * 60 + " moth",
        "".join(f"{'  ' * depth}- a\n" for depth in range(30)) + "  " * 30 + "- moth",
        "*" * 400 + "moth" + "*" * 400,
        "``` the moth\nunclosed",
        '[a](https://example.org "moth")',
        "[sic](moth)",
        "<!-- moth -->",
        "![moth](gone.png)",
    ],
)
def test_words_that_markdown_would_drop_are_kept(text):
    assert "moth" in plain(parse(text))


def test_a_reference_link_is_a_link():
    (paragraph,) = parse("[the almanac][1]\n\n[1]: https://example.org/")
    assert paragraph.children == (Node("link", ("the almanac",), "https://example.org/"),)


def test_verse_keeps_its_lines_and_wrapped_prose_flows():
    assert kinds("Tyger Tyger, burning bright,\nIn the forests of the night") == ["p", "br"]
    wrapped = "The ferryman would not take my coin, and asked instead for the name of\nmy dog."
    assert kinds(wrapped) == ["p"]


def test_marks_pair_as_emphasis_does():
    assert parse("==a *b*==")[0].children == (Node("mark", ("a ", Node("em", ("b",)))),)
    assert kinds("a == b == c, ===d===, ==e") == ["p"]


@pytest.mark.parametrize(
    "address",
    ["javascript:x", " JaVaScRiPt:x", "data:text/html,x", "file:///x", "//host/x", "http://", "x"],
)
def test_only_the_web_and_mail_are_linked(address):
    assert web_address(address) == ""
    assert "link" not in kinds(f"[a](<{address}>) <{address}>")


PIECES = [*"\\`*_[]<>#&$=~|!-+.:()\n", "\n\n", "==", "[[", "]]", "1.", "- ", "    ", " ", "a", "é"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_plain_text_written_as_markdown_reads_back_as_itself(text):
    if line := " ".join(text.split()):
        nodes = (Node("p", (line,)),)
        assert parse(markdown.prose(nodes)) == nodes


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, " moth ", " moth "]), max_size=25).map("".join))
def test_no_word_is_lost_in_or_out(text):
    nodes = parse(text)
    for version in (nodes, parse(markdown.prose(nodes))):
        said = "".join(n if isinstance(n, str) else n.arg for n in walk(version))
        assert len(re.findall("moth", said)) >= text.count("moth")


def test_a_printers_quotation_marks():
    typed = """"'Tis Pell's," I said—"the 'key' of '98.\""""
    assert curled(typed) == "“’Tis Pell’s,” I said—“the ‘key’ of ’98.”"


def test_ordinals():
    said = [ordinal(n) for n in (1, 12, 20, 43, 101, 112)]
    assert said == ["First", "Twelfth", "Twentieth", "Forty-third", "101st", "112th"]


def test_an_indented_paragraph_is_prose_and_indented_code_is_code():
    assert kinds("\tShe came *late*, as ever.\n\n    So did I.") == ["p", "em", "p"]
    assert kinds("    salt = weigh(moon, sun)") == ["pre"]
    assert kinds("    N\n    |\n    well, dry.") == ["pre"]
