"""The apparatus of French, German, Russian and Japanese books, and of people's own notes."""

import pytest

from tests.books.making import STORY, added, epub, paragraphs, plain, runs_of, words_of
from tests.support import grimoire

START = "*** START OF THE PROJECT GUTENBERG EBOOK THE JAR ***"
JAPANESE = "点灯夫は夕暮れに銅の階段を登った。眠る蜂の籠を抱えて、港は痣の色に変わっていった。\n"


@pytest.mark.parametrize(
    "credit",
    [
        "HTML version by a kind friend of the library.",
        "Special thanks to a neighbour for scanning and checking this old book.",
        "Obvious errors have been mended without comment.",
        "Les erreurs introduites par le typographe ont été corrigées.",
        "Cette version\nélectronique reproduit la version originale.",
        "Paris.--Imprimerie du quai des Augustins, 55.",
        "Offensichtliche Druckfehler wurden stillschweigend korrigiert.",
        "Dieses Buch wurde von einem Freund eingescannt.",
        "Спасибо, что скачали книгу в нашей электронной библиотеке.",
        "このファイルは青空文庫で作られました。",
    ],
    ids=range(10),
)
def test_talk_of_making_the_edition_is_left_out_at_both_ends(credit):
    assert words_of(added(f"{START}\n\n{credit}\n\n{STORY}\n{credit}\n")) == plain(STORY)


def test_a_start_mark_may_run_to_three_lines():
    start = START.replace("JAR", "JAR, OR THE\nstrange and surprising life\nof a ferryman")
    assert words_of(added(f"{start}\n\n{STORY}")) == plain(STORY)


@pytest.mark.parametrize("heading", ["Impressum", "Mentions légales", "Выходные данные", "奥付"])
def test_an_epubs_imprint_is_known_by_its_heading(heading):
    imprint = f"<h2>{heading}</h2><p>The cover and the type were chosen by a studio in town.</p>"
    book = added(None, epub({"a.html": paragraphs(STORY), "b.html": imprint}))
    assert words_of(book) == plain(STORY)


@pytest.mark.parametrize(
    ("names", "speech", "direction"),
    [
        (("Margot. ", "Pierre. "), "La lune a mangé mes abeilles.", "Margot sort en riant."),
        (("König. ", "Grete. "), "Der Mond hat meine Bienen gefressen.", "Grete tritt auf."),
        (("Маша. ", "Иван. "), "Луна съела моих пчёл.", "Входит Маша с фонарём."),
        (("王\u3000", "娘\u3000（笑って）"), "月が私の蜂を食べた。", "娘、登場。"),
    ],
    ids=range(4),
)
def test_a_play_gives_only_what_is_spoken(names, speech, direction):
    scene = "".join(f"{name}{speech}\n\n" for name in names) + f"{direction}\n\n"
    assert words_of(added(scene * 2)) == plain(f"{speech} " * 4)


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "iso2022_jp"])
def test_a_short_japanese_book_in_an_older_encoding(encoding):
    assert words_of(added(JAPANESE, encoding=encoding)) == plain(JAPANESE)


def test_a_word_cut_at_the_foot_of_a_page_is_mended():
    assert words_of(added(STORY.replace("frighten", "frigh-\n\n12\n\n\ften"))) == plain(STORY)


def test_notes_give_no_front_matter_tags_or_boxes_and_no_run_crosses_cells():
    table = "| Name | Use |\n|---|---|\n| a salt crown, | for storms. |"
    text = f'+++\ntitle = "Jar"\n+++\n\n#eels #to/do\n\n{STORY}\n- [x] feed eels.\n\n{table}\n'
    book = added(text, "notes.md")
    assert words_of(book) == plain(f"{STORY} feed eels a salt crown for storms")
    assert "crown for" not in runs_of(book, 2)


def test_a_book_that_is_all_private_says_so(tmp_path):
    (tmp_path / "notes.md").write_text(f"%% {STORY}", encoding="utf-8")
    result = grimoire("words", "--book", tmp_path / "notes.md")
    assert (result.code, "%%" in result.err) == (1, True)


def test_a_book_of_one_page_does_not_repeat_itself_while_it_has_other_runs():
    runs = grimoire("words", "--book", added(STORY), "--count", 10, "--seed", 1, "--json").json
    assert len({tuple(run["words"]) for run in runs}) == 10
