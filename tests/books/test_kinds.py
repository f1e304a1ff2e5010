"""Each kind of book gives exactly its own words."""

import textwrap

import pytest

from companion.content.books import shelf
from tests.books.making import (
    LICENCE,
    STORY,
    added,
    epub,
    page_of,
    paragraphs,
    plain,
    runs_of,
    words_of,
)
from tests.support import grimoire

HEADER = f"""\
The Project Gutenberg eBook of The Jar, by Anon

{LICENCE}
Title: The Jar

Author: Anon

Release Date: May 1, 2004 [eBook #1]
    Most recently updated: June 2, 2020

Language: English

"""
SMALL_PRINT = f"""\
***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***
{LICENCE}
{LICENCE}
*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*

"""
START = "*** START OF THE PROJECT GUTENBERG EBOOK THE JAR ***\n\n"
END = f"\n*** END OF THE PROJECT GUTENBERG EBOOK THE JAR ***\n\n{LICENCE}"
WRAPPED = {
    "new marks": HEADER + START + STORY + END,
    "old marks": HEADER + (START + STORY + END).replace("* ", "*").replace("OF THE", "OF THIS"),
    "indented marks": HEADER + "     " + START + STORY + END.replace("*** E", "\t *** E"),
    "a mark on two lines": HEADER + START.replace("THE JAR", "THE JAR, or\nthe eel's tale") + STORY,
    "no blank lines": HEADER + START.strip() + "\n" + STORY.strip() + END,
    "small print at the head": f"Etext of The Jar\n\n{LICENCE}\n{SMALL_PRINT}{STORY}",
    "a file's name above the small print": (
        f"Project Gutenberg Etext of The Jar\n\n{STORY}\n"
        f"*****This file should be named jar10.txt or jar10.zip*****\n\n{SMALL_PRINT}{STORY}"
    ),
    "small print at the foot": f"{HEADER}{STORY}\n{SMALL_PRINT}",
    "small print after the end": f"{HEADER}{START}{STORY}{END}\n{SMALL_PRINT}",
    "no marks": f"{HEADER}{STORY}\nEnd of Project Gutenberg's The Jar, by Anon\n\n{LICENCE}",
    "a banner alone": f"Project Gutenberg Etext of The Jar\n\n{LICENCE}\n\n\n\nTHE JAR\n\n{STORY}",
    "credits inside the marks": (
        f"{HEADER}{START}Produced by a volunteer, from images kindly lent by\na library.\n\n"
        "[Transcriber's Note: odd spellings are kept.\n\nSo are the commas.]\n\n"
        f"THE JAR\n\nby Ann Onymous\n\n{STORY}\nTHE END\n\n"
        f"End of the Project Gutenberg EBook of The Jar, by\nAnon\n{END}"
    ),
}


@pytest.mark.parametrize("kind", WRAPPED)
def test_gutenberg_wrappers_come_off(kind):
    assert words_of(added(WRAPPED[kind])) == plain(STORY)


@pytest.mark.parametrize("kind", WRAPPED)
def test_gutenberg_wrappers_come_off_inside_an_epub(kind):
    book = epub({"all.html": paragraphs(WRAPPED[kind].replace("***\nThe", "***\n\nThe"))})
    if kind == "no blank lines":
        book = epub({"all.html": f"<pre>{WRAPPED[kind]}</pre>"})
    assert words_of(added(None, book)) == plain(STORY)


def test_a_whole_header_at_the_foot_comes_off():
    story = f"{STORY}\n" * 6
    text = f"{story}The Project Gutenberg Etext of The Jar\n\n{LICENCE}\n{SMALL_PRINT}{LICENCE}"
    assert words_of(added(text)) == plain(story)


def test_the_header_names_the_book():
    book = shelf.find(added(WRAPPED["new marks"], "pg1.txt"))
    assert (book.title, book.author) == ("The Jar", "Anon")


@pytest.mark.parametrize("ends", ["\r\n", "\r", "\r\r\n", "  \n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_line_ends_and_encodings_change_nothing(ends, encoding):
    text = STORY.replace("quince tree", "fiancé’s tree")
    if (ends, encoding) == ("\r", "cp1252"):
        encoding = "mac-roman"  # only old Macs end lines so, and chardet goes by that
    usual = page_of(added(text, "usual.txt"), 1)
    other = page_of(added(text.replace("\n", ends), "other.txt", encoding), 1)
    assert (other.text, other.marks) == (usual.text, usual.marks)
    assert "on windless nights" in other.text


def test_words_cut_at_a_line_end_are_mended():
    text = (
        "The wizard's self-\nsame shadow crossed the moon-\nlit orchard, and a sala-\nmander slept"
        " in the ash-\npit. No ash-pit is so cold, nor so moonlit. A whis\xad\npered\u2060"
        " cur\xadse fell on the \ufb01re."
    )
    assert words_of(added(text)) == (
        "The wizard's self-same shadow crossed the moonlit orchard and a salamander slept in the "
        "ash-pit No ash-pit is so cold nor so moonlit A whispered curse fell on the fire"
    )


VERSE = """Bring me the lantern and the bitter salt,
For heav'n's black hounds are loose upon the moor."""
REPLY = """The salt is spent, the lantern drowned in dew,
And every hound has learned to speak your name."""
PLAYS = {
    "capitals above": "{NAME}.\n{speech}",
    "capitals, no stop": "{NAME}\n{speech}",
    "a paragraph of its own": "{NAME}.\n\n{speech}",
    "capitals beside": "{NAME}. {speech}",
    "capitals and a tab": "{NAME}\t{speech}",
    "a colon and a direction": "{NAME} (winking at the\naudience):\n{speech}",
    "a French direction": "{NAME}, à part.\n\n{speech}",
    "short italics": "_{short}._ {speech}    [_Exit, pursued._",
    "short and indented": "  {short}. {speech}        Exit Ghost.",
    "a name and a colon": "{Name}: [aside] {speech}",
    "a name alone": "{Name}\n{speech}\n(He throws down his hat.)",
    "bold": "**{Name}**  \n{speech}",
    "line numbers": "{NAME}.\n{speech}          15",
}


@pytest.mark.parametrize("name", ["play.txt", "play.md"])
@pytest.mark.parametrize("kind", PLAYS)
def test_a_play_gives_only_what_is_spoken(kind, name):
    speeches = [
        PLAYS[kind].format(NAME=who.upper(), Name=who, short=who[:3], speech=speech)
        for who, speech in [("Morwen", VERSE), ("Old Gaffer", REPLY)] * 2
    ]
    text = (
        "DRAMATIS PERSONAE\n\nMORWEN, a witch.\nOLD GAFFER, her servant.\n\nACT I.\n\n"
        "SCENE I. A ruined mill.\n\nThunder. Enter MORWEN and her servant, wet.\n\n"
        + "\n\n".join(speeches)
        + "\n\nExeunt.\n\nNotes: I, 1.\n\n  3: _bitter_] better Pope.\n"
    )
    book = added(text, name)
    assert words_of(book) == plain(f"{VERSE} {REPLY} " * 2)
    assert "moor The" not in runs_of(book, 2)
    assert VERSE in page_of(book, 1).text


@pytest.mark.parametrize(
    "apparatus",
    [
        "CHAPTER XII. The Ferry",
        "Chapter the Second",
        "IV.",
        "The Widow and the Quince",
        "A bargain is struck",
        "Глава вторая",
        "Zweites Kapitel",
        "# A bargain is struck.",
        "The bargain\n-----------",
        "* * * * *",
        "- 17 -",
        "[Illustration: The ferryman, as he looked\nto the eels.]",
        "[Footnote 1: Eels are in fact\n\nquite fearless.]",
        "[1] Eels are in fact quite fearless.",
        "Copyright 1999 by a publisher. All rights reserved.",
        "CONTENTS\n\nI. The jar is filled . . . . . 1\n\nII. The jar is sold . . . . . 9",
    ],
)
def test_apparatus_between_paragraphs_is_left_out_and_not_crossed(apparatus):
    book = added(STORY.replace("\n\n", f"\n\n{apparatus}\n\n"))
    assert words_of(book) == plain(STORY)
    assert "strange When" not in runs_of(book, 2)


def test_a_chapter_title_that_is_a_sentence_is_left_out():
    story = STORY.replace("\n\n", "\n")
    text = "CHAPTER II\n\nIn which a jar changes hands, and the eels are at last left in peace.\n\n"
    assert words_of(added(text + story)) == plain(STORY)


def test_private_text_is_left_out_of_a_plain_text_too():
    assert words_of(added(STORY.replace("widow,", "widow, %%my aunt%%"))) == plain(STORY)


def test_marks_in_the_margin_do_not_break_a_run():
    book = added(STORY.replace("green", "green[1]").replace("jar to", "jar [Pg 4] to"))
    assert words_of(book) == plain(STORY)
    assert {"green lightning under", "jar to a"} <= runs_of(book, 3)


def test_a_dictionary_loses_its_headwords():
    entries = "EEL, n.  A rope that has had second thoughts.\n\nFERRY, v.t.  To delay by water.\n"
    assert words_of(added(entries)) == "A rope that has had second thoughts To delay by water"


@pytest.mark.parametrize(
    "text",
    [
        "ash bone crow dusk ember frost grave hemlock ivy jade",
        "Ash\nBone\nCrow\nDusk\nEmber\nFrost\nGrave\nHemlock\nIvy\nJade\n",
        "The owl flew home.\n\nThe moon went out.\n\nNobody wept.\n",
        STORY.upper(),
        STORY.replace("\n", "\n\n"),
        STORY.replace("\n\n", "\n    "),
        textwrap.fill(STORY, 30),
    ],
    ids=range(7),
)
def test_odd_little_books_keep_every_word_and_give_ten(text):
    book = added(text)
    assert words_of(book) == plain(text)
    assert len(grimoire("words", 10, "--book", book, "--json").json[0]["words"]) == 10


def test_markdown_gives_its_prose_and_nothing_private():
    first, second = STORY.split("\n\n")
    first = first.replace("green lightning", "*green* [lightning](https://example.org/x)")
    second = second.replace("a widow,", "a widow,[^1] %%my own aunt%%")
    text = (
        f"--- \ntitle: The Jar \ntags: [eels]\n--- \n# One\n\n{first}\n\n![An eel](eel.png)\n\n"
        f"```\nprint(eels)\n```\n\n<!-- a reminder -->\n\n> {second}\n[^1]: She was rich.\n"
    )
    book = added(text, "notes.md")
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(STORY))
    assert "widow who" not in runs_of(book, 2)


def test_a_page_keeps_private_what_spans_two_entries_or_stands_in_its_title():
    entries = (f"{STORY} %%Zorvax", "Zorvax lied.", "Zorvax drowned.%%")
    page = "".join(f"<!-- entry {at} -->\n{entry}\n\n" for at, entry in enumerate(entries))
    book = added(f"---\ntitle: The Jar %%of Zorvax%%\n---\n{page}", "night.md")
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(STORY))


@pytest.mark.parametrize("version", [2, 3])
def test_an_epub_is_read_in_spine_order_without_its_imprint_and_colophon(version):
    first, second = STORY.split("\n\n")
    first = first.replace("The f", '<span class="initial">T</span>he f')
    first = first.replace("green", 'gre&shy;en<a epub:type="noteref">1</a>')
    second = second.replace("quince", 'qu<span class="pagenum">[9]</span>ince&#160;')
    about = "<p>This book is the work of many careful hands, and was set in a fine old type.</p>"
    documents = {
        "a.xhtml": f'<section epub:type="imprint">{about}</section>' if version == 3 else about,
        "z one.xhtml": f"<h2>In which <i>it</i> begins.</h2><p>{first}</p>",
        "b.xhtml": f"<p>{second}</p><figure><figcaption>{about}</figcaption></figure>",
        "colophon.xhtml": about,
    }
    guide = '<reference type="copyright-page" href="a.xhtml"/>' if version == 2 else ""
    book = added(None, epub(documents, version=version, guide=guide))
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(STORY))


@pytest.mark.parametrize(
    ("text", "encoding", "best", "three"),
    [
        (
            "Il y avait dans la cour de la maison un corbeau qui ne disait rien à l'ombre de "
            "personne, et qui portait une couronne d'épines.",
            "latin-1",
            "corbeau",
            "une couronne d'épines",
        ),
        (
            "Es war einmal in der Stadt ein Mann, der nicht wußte, was er tun sollte mit der "
            "schwarzen Kröte.",
            "cp1252",
            "Kröte",
            "der schwarzen Kröte",
        ),
        (
            "Он не знал, что это было, но у него в руках уже был холодный серебряный череп.",
            "cp1251",
            "череп",
            "холодный серебряный череп",
        ),
    ],
    ids=["French", "German", "Russian"],
)
def test_other_languages_have_their_own_small_words(text, encoding, best, three):
    page = page_of(added(text, encoding=encoding), 1)
    assert page.text == text
    assert best in [page.words[start] for start in page.suggestions(1)]
    assert page.quote(page.suggestions(3)[0], 3) == three


def test_in_chinese_a_character_is_a_word_and_a_hard_wrap_is_no_space():
    page = page_of(added("第一回　石塔\n\n　　山中有一座古老的石\n塔，夜裡常有白鶴飛來。\n"), 1)
    assert page.text == "山中有一座古老的石塔，夜裡常有白鶴飛來。"
    assert page.words[:3] == ("山", "中", "有")


def test_in_japanese_a_word_is_a_kanji_or_a_short_run_of_kana():
    book = added("古い井戸《いど》の底で、ランプをたべてしまいました。")
    assert words_of(book) == "古 い 井 戸 の 底 で ランプ をたべて しまいま した"
