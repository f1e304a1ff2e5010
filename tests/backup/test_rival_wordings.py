"""Two wordings as one text, whatever Markdown they hold."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.prose import public
from companion.journal.merging.page_sections import PageBlock, PageSections
from companion.journal.merging.rival_wordings import both_kept

SIGNS = [" ", ". ", ".\n", "\n\n", "%%", " %%", "%% ", "%", "`", "\n```\n", "\n- ", "。", "! ", "*"]
TEXTS = st.lists(st.sampled_from([*SIGNS, *(f" w{n}w" for n in range(9))]), max_size=14).map(
    "".join
)


def words(text):
    return set(re.findall(r"w\dw", text))


def block(body):
    return PageBlock(
        "abcd1234", "<!-- entry abcd1234 -->\n## Turn 1\n\n<!-- prose -->\n"
    ).with_body(body)


@settings(max_examples=150)
@given(TEXTS, TEXTS, TEXTS)
def test_no_word_is_lost_and_none_is_public_unless_it_was_in_both(shared, ours, theirs):
    first, second = shared + ours, shared + theirs
    assert both_kept(first, second) == both_kept(second, first)
    merged = block(first).with_rival(block(second))
    (read,) = PageSections.of(merged.text).blocks
    assert words(read.body) == words(first + second)
    assert words(public(read.body)) <= words(public(first)) & words(public(second))


def test_what_both_say_stays_as_it_was_written():
    ours, theirs = "It rained.\n\nHob came. We ate.", "It rained.\n\nHob left. We ate. I slept."
    merged = both_kept(ours, theirs)
    assert merged == "It rained.\n\n%%Hob left.%% We ate. %%I slept.%%\n\n%%Hob came.%%"
    assert both_kept(merged, ours) == both_kept(merged, theirs) == merged
