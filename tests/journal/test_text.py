"""Whatever is written on a page reads back as it was, and harms nothing after it."""

import tempfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from companion.base.prose import public
from companion.journal.folder import Folder
from companion.journal.pages import escaping, page_parser
from companion.journal.pages.entry_format import Block
from companion.journal.pages.merge import merge

TONIGHT = {"night": date(2026, 12, 25), "title": "Yen"}
SCRAPS = [
    *("\n", "\n", "\n\n", " ", "    ", "\t", "word", "луна", "\\", "\\\\", "<", "%%", "%", "`"),
    *("```", "````", "~~~", "- ", "> ", "1. ", "# Omen", "## Turn 1", "---", "*", "_", "[x](y)"),
    *("<!--", "-->", "<!-- prose -->", "<!-- closed -->", "<!-- entry 0123456789ab -->", "&amp;"),
    *("<<<<<<< HEAD", "=======", ">>>>>>> theirs", "<details>", "<script>", "<pre", "<?", "<b>"),
    *(
        "{{ x }}",
        "{% raw %}",
        "[bold]",
        "\x1b[2J",
        "\x00",
        "\u2028",
        "\x85",
        "\ufeff",
        "![a](b.svg)",
    ),
]
hostile = st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join)


def written(*blocks):
    journal = Folder(Path(tempfile.mkdtemp(dir="."))).create("Yen", {}, [], {})
    journal.save({}, [], {"turn": 1}, blocks, **TONIGHT)
    return journal


@settings(max_examples=100)
@given(hostile, hostile)
def test_prose_reads_back_exactly_and_the_next_entry_still_renders(first, second):
    proses = [first, second, "The end."]
    journal = written(*(Block(f"Stop {n}", "Why?", prose=p) for n, p in enumerate(proses)))
    assert [entry.prose for entry in journal.entries()] == [escaping.clean(p) for p in proses]
    page = journal.tonight(TONIGHT["night"]).read_bytes().decode()
    html = MarkdownIt("commonmark").render(page)
    assert all(f"<h2>Stop {n}</h2>" in html for n in range(3))
    assert html.endswith("<p>The end.</p>\n")
    assert not any(tag in html for tag in ("<details>", "<script>"))


@given(hostile)
def test_headings_prompts_notes_and_names_stay_text(text):
    journal = Folder(Path(tempfile.mkdtemp(dir="."))).create(text, {}, [], {})
    block = Block(f"A {text}", text, (f"{text} z",), "Mine.")
    journal.save({}, [], {"turn": 1}, [block], night=TONIGHT["night"], title=text)
    (entry,) = journal.entries()
    shown = text.replace("\x1b", "\ufffd").replace("\x00", "\ufffd").split()
    assert entry.prose == "Mine."
    assert entry.heading.split() == ["A", *shown]
    assert entry.prompt.split() == shown
    assert [note.split() for note in entry.notes] == [[*shown, "z"]]
    assert "%%" not in entry.path.read_text(encoding="utf-8")


def test_an_unclosed_private_mark_is_closed_for_obsidian_and_stays_open_for_us():
    journal = written(Block("One", prose="Seen. %%Hidden."), Block("Two", prose="Seen too."))
    page = journal.tonight(TONIGHT["night"]).read_text(encoding="utf-8")
    assert "Seen too." in public(page)
    assert journal.entries()[0].prose == "Seen. %%Hidden."


def test_ordinary_markdown_is_written_as_it_was_typed():
    prose = "I <3 *her*, <b>truly</b>.\n<https://example.org>\n\n```\ncode\n```\na < b \\ c"
    assert prose in written(Block("One", prose=prose)).entries()[0].path.read_text(encoding="utf-8")


def test_private_text_added_to_a_prompt_does_not_become_public():
    journal = written(Block("One", "Whose name?", prose="Hers."))
    page = journal.entries()[0].path
    page.write_bytes(page.read_bytes().replace(b"Whose name?", b"Whose name? %%Ann's%%"))
    (entry,) = journal.entries()
    assert (entry.prompt, public(entry.prose).strip()) == ("Whose name?", "Hers.")
    assert "Ann's" in entry.prose


@given(*[st.lists(st.sampled_from(["a.", "b.", "c.", "", "%%x\nsecret%%", "%%secret"]))] * 2)
def test_merged_copies_keep_every_line_and_their_secrets(first, second):
    def text(lines):
        return "\n".join(lines[: lines.index("%%secret") + 1] if "%%secret" in lines else lines)

    merged = merge(text(first), text(second))
    assert all(line in merged for line in f"{text(first)}\n{text(second)}".split("\n"))
    assert "secret" not in public(merged)


def test_merging_keeps_order_and_takes_the_longer_of_one_line():
    merged = merge("The tower fell.\n\nI ran.", "First this.\n\nThe tower fell. Loudly.\n\nI ran.")
    assert merged == "First this.\n\nThe tower fell. Loudly.\n\nI ran."


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1251", "cp1252"])
def test_pages_are_read_in_other_encodings(encoding):
    words = "Луна вышла из-за башни, и чернила замолчали. " if "1251" in encoding else "Zoë’s 5€. "
    text = f"# Yen · 25 December 2026\n\n<!-- entry 0123456789ab -->\n{words * 5}\n"
    assert page_parser.text_of(text.encode(encoding)) == text


def test_a_rule_at_the_top_of_a_page_is_not_front_matter():
    text = "---\n" + "- to do: buy ink\n" * 200 + "And then.\n---\n"
    assert page_parser.front_matter(text) == ""


@pytest.mark.parametrize("unit", ["\\", "<a ", "<", "%%\n", "<!-- prose -->\n", "<<<<<<< a\n", "-"])
def test_a_long_run_of_one_sign_is_saved_and_read(unit):
    prose = (unit * (300_000 // len(unit)) + "<b").strip()
    assert written(Block("Long", prose=prose)).entries()[0].prose == prose
