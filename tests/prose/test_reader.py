"""The one prose reader: what is private, what is the story, and what is marked or linked."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.prose import Prose, parse, public, quotable_sentences, unquoted
from companion.press.prose import prose_tree
from tests.support import Player


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A %%x%% b", "A  b"),
        ("A %%x\n\ny", "A "),
        ("A %%x%% b. %%y", "A  b. "),
        ("I use `%%` for asides. %%x%% Home.", "I use `%%` for asides.  Home."),
        ("Use `%%` and `%%`, or `100%%`.", "Use `%%` and `%%`, or `100%%`."),
        (
            "```mermaid\n%% a\nA-->B\n%% b\n```\nI %%x%% ran",
            "```mermaid\n%% a\nA-->B\n%% b\n```\nI  ran",
        ),
        ("```\na %%x%% b\n```\nc", "```\na  b\n```\nc"),
        ("%%\n```mermaid\n%% a\n```\nx\n%% Home.", " Home."),
        ("%%x `%%` y%% Home.", " Home."),
        ("I don`t %%x, can`t%% know.", "I don`t  know."),
        ("月%%x%%光%%y%%。", "月光。"),
    ],
)
def test_private_text(text, shown):
    assert (public(text), parse(text).doubtful) == (shown, False)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I am 100%% sure. %%x%% Home.", "I am 100"),
        ("A %%open. B %%x%% and %%y", "A "),
        ("A\n\n    %% towers\n\n%%\nx\n%%\nHome.", "A\n\n    "),
        ("```\n%% towers\ny\n```\n%%x%% Home.", "```\n\n```\n Home."),
        ("A `b %%x` x%% c", "A `b "),
        ("```\nA %%x\n```\nx%% Home.", "```\nA "),
    ],
)
def test_marks_that_can_be_read_two_ways_hide_both(text, shown):
    assert (public(text), parse(text).doubtful) == (shown, True)


SCRAPS = ["\n", "\n\n", " ", "a", "`", "``", "\n```\n", "\n~~~mermaid\n", "`%%`", "\\", "> ", "=="]
around = st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)


@settings(max_examples=500)
@given(around, st.sampled_from(["", " 5%% ", "\n%% note\n"]), around, around)
def test_whatever_stands_around_a_secret_it_is_not_shown(before, stray, between, after):
    assert "SECRET" not in public(f"{before}{stray}{between} %%SECRET%% {after}")


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("One\ntwo.\n\n\nThree.", "One two.\n\nThree."),
        ("```dice\nroll 2d6\n```\n\nThe gate.", "The gate."),
        ("---\nmood: grey\n---\n\nThe well.", "The well."),
        ("_" * 70 + "\n\n## mood: grey\n\nThe well.", "The well."),
        ("---\n\nmood: grey\ntags:\n\n- a\n\n---\n\nThe well.", "The well."),
        ("---\n\nThe well.\n\n---\n\nIt froze.", "The well.\n\nIt froze."),
        ("![[map.png]]\n![A map](map (1).png)\n\nThe road.", "The road."),
        ("*Muse: Who?*\n\n_Muse: Who gave\nyou a_b?_\n\nMy aunt.", "My aunt."),
        ("I met [[Old Pell|him]] at [[The Weir#Door]].", "I met him at The Weir."),
        (
            "I ==kept *the* key== **here**, in [a box](http://a.b/c).",
            "I kept the key here, in a box.",
        ),
        ("# Dusk\n\n> She said\n> so.\n\n- Salt\n- Ink", "She said so.\n\nSalt\n\nInk"),
        ("# Dusk", "Dusk"),
        ("I took the ~~knife~~ `razor`. `dice: 2d6`", "I took the razor."),
        ("~~I lied.~~ I forgot ~~him~~.\n\n~~All of it.~~", "I forgot."),
        ("#wizard #night\nmood:: grey\n\n| a |\n|---|\n\nRain. <!-- later -->", "Rain."),
        ("2 * 3 * 4, a_b_c, \\*so\\* [sic](twice)", "2 * 3 * 4, a_b_c, *so* [sic](twice)"),
        ("It was in\n1066. A bad year.", "It was in 1066. A bad year."),
    ],
)
def test_the_story_is_the_players_own_sentences(text, story):
    assert parse(text).story == story


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("*I **will** go*, and ***soon*, too**.", "I will go, and soon, too."),
        ("月が**「光」**を食べた。", "月が「光」を食べた。"),
        ("**Note:**she came, *“quietly”*.", "Note:she came, “quietly”."),
        ("See [the *old* map](<my map.md>).", "See the old map."),
        ("*Salt* &amp; <ink>, \x00 and \\ stay.", "Salt &amp; <ink>, \x00 and \\ stay."),
    ],
)
def test_the_story_has_no_emphasis_however_it_is_nested(text, story):
    assert parse(text).story == story


@pytest.mark.parametrize("unit", ["> # a\nb\n", "> ```\nb\n", "*a ", "[", "[a](", "~~a ", "`a ``"])
def test_private_text_stays_so_after_a_long_run_of_open_marks(unit):
    story = Prose(unit * 500 + "\n\n*a %%Zorvax%%*").story
    assert "%%" not in story and "Zorvax" not in story


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("==a *b*== and ==c\nd==", ("a *b*", "c d")),
        ("> ==a\n> b==", ("a b",)),
        ("==a\n\nb==", ()),
        ("a == b == c, ===d===, \\==e==", ()),
        ("`==a==` %%==b==%%\n```\n==c==\n```", ()),
        ("==I owe [[Old Pell|him]].==", ("I owe him.",)),
        ("==月が出た。==そして", ("月が出た。",)),
        ("[a](http://a.b/?c==&d==) http://a.b/?c==&d==", ()),
    ],
)
def test_marks_are_the_same_for_an_echo_and_for_the_book(text, marks):
    assert parse(text).marks == marks
    tree = prose_tree.walk(prose_tree.parse(public(text)))
    assert sum(getattr(node, "kind", "") == "mark" for node in tree) == len(marks)


def test_wikilinks():
    text = (
        "[[Old Pell|him]] [[Weir#Door]] ![[map.png]] ![[Note]] %%[[Ann]]%% `[[a]]` *Muse: [[b]]?* "
        "\\[[Rue]\\] \\[\\[The\nMill\\]\\] \\[\\[c\\]\\] [[#here]]"
    )
    links = [("Old Pell", "him"), ("Weir", "Weir"), ("Rue", "Rue"), ("The Mill", "The Mill")]
    assert list(parse(text).wikilinks) == links


def test_status_loads_no_markdown_parser():
    Player.begin("--name", "Yen %%Ash%%").play(until=lambda line: line["table"]["turn"] > 2)
    command = [sys.executable, "-X", "importtime", "-m", "companion", "status"]
    loaded = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "companion.base.prose" in loaded and "markdown_it" not in loaded


@pytest.mark.parametrize(
    "parts",
    [
        ["It is signed D. Hemming and L. Peachey, in beetroot.", "He read it."],
        ["Mrs. Oddie met Dr. Vane at St. Osyth.", "Nobody came."],
        ["It stops at the letter K.", "He was five."],
        ["So do I.", "Pell does not."],
    ],
)
def test_an_initial_or_a_title_ends_no_sentence(parts):
    assert quotable_sentences(" ".join(parts)) == parts
    assert quotable_sentences("It was signed M.\n\nMorning came.")[1:] == ["Morning came."]


@pytest.mark.parametrize(
    ("text", "inner"),
    [("“Go home.”", "Go home."), ('"Go home."', "Go home."), ("“Go,” she said, “home.”", None)],
)
def test_only_a_whole_speech_loses_its_marks(text, inner):
    assert unquoted(text) == (inner or text)


@pytest.mark.parametrize("text", ["“Go home.", '"Go home.', "Go home.”", 'Go home."'])
def test_a_sentence_from_a_longer_speech_loses_its_one_mark(text):
    assert unquoted(text) == "Go home."
    assert unquoted('It measured 6"') == 'It measured 6"'
