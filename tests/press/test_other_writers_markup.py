"""What Obsidian, Word and a phone's keyboard write reads as the Markdown that it stands for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base import prose
from companion.press.formats import markdown
from companion.press.prose.prose_tree import Node, parse, plain, walk
from tests.press.reading import squeezed, text_of
from tests.press.test_faithful import export

TABLE = "| Who | Owes |\n|---|---|\n| Hob | a candle |"
SAME = [
    ("Dusk.\n\n—-\n\nDawn.", "Dusk.\n\n---\n\nDawn."),
    ("Dusk.\n——\nDawn.", "Dusk.\n\n---\n\nDawn."),
    ("Dusk.\n\n~~~\n\n*Dawn.*", "Dusk.\n\n---\n\n*Dawn.*"),
    ("Dusk.\n\xa0\nDawn.", "Dusk.\n\nDawn."),
    ("|a|b|\n|:—|—-:|\n|c|d|", "|a|b|\n|:-|-:|\n|c|d|"),
    ("> |a|b|\n> |—|—|\n> |c|d|\n> So.", "> |a|b|\n> |-|-|\n> |c|d|\n>\n> So."),
    ("|a|b|\n|-|-|\n|[[Hob Wick|Hob]]|`x|y`|", "|a|b|\n|-|-|\n|[[Hob Wick\\|Hob]]|`x\\|y`|"),
    ("|a|\n|-|\n|b|c|", "|a| |\n|-|-|\n|b|c|"),
    (f"{TABLE}\n^debts", TABLE),
    ("Who\tOwes\nHob\ta candle\nSo it stood.", f"{TABLE}\n\nSo it stood."),
    ("Stores:\n\uf0b7\tpitch\n\uf0b7\toakum\nWe left.", "Stores:\n- pitch\n- oakum\n\nWe left."),
    ("·\tpitch\no\thot\n§\tvery\n·\toakum", "- pitch\n  - hot\n    - very\n- oakum"),
    ("\t•\tpitch\n\t•\toakum", "- pitch\n- oakum"),
    ("#\xa0Dusk\n-\xa0pitch", "# Dusk\n- pitch"),
    ("- [?] eggs\n- [-] milk", "- [x] eggs\n- [x] milk"),
    ("Good \uf04a \uf0e0 home\ufffc", "Good ☺ → home"),
    ("well\x1eknown", "well\u2011known"),
    ("It was **very **", "It was **very** "),
    ("a <u>b</u> <b>c *d* </b>e <s>f</s> <mark>g</mark>", "a *b* **c *d*** e ~~f~~ ==g=="),
    ('A <span style="color: red">red</span> day', "A red day"),
    ("Up<br>down<br/>\nround", "Up\ndown\nround"),
    ("The 2<sup>nd</sup>, 10<sup>2</sup>, H<sub>2</sub>O", "The 2nd, 10², H₂O"),
    ("[the vow](#vow)", "[[#vow|the vow]]"),
    ("[Tansy](Old%20Tansy) [map](a.pdf#page=2)", "[[Old Tansy|Tansy]] [[a.pdf#page=2|map]]"),
    ("See [her *note*](obsidian://open?vault=a&file=b).", "See her *note*."),
    ("![[moth.png#outline|100]]", "![[moth.png]]"),
    ("![](Old%20Letter.md#One)", "![[Old Letter#One|Old Letter#One]]"),
    (r"So $\alpha * b *c*$", r"So `$\alpha * b *c*$`"),
    ("```js\nmoth()\n\n*Dawn.*", "```js\nmoth()\n```\n\n*Dawn.*"),
]


def trimmed(nodes):
    return markdown.prose(nodes).strip()


@pytest.mark.parametrize(("typed", "meant"), SAME)
def test_it_reads_as_the_markdown_that_it_stands_for(typed, meant):
    assert trimmed(parse(typed)) == trimmed(parse(meant))


@pytest.mark.parametrize(
    "typed",
    [
        *("—", "— Who goes there?", "• • •", "§ 4 of the law", "o\tmy heart", "2 ** 3 ** 4"),
        *("<b>never closed", "<whisper>come</whisper>", '<b onclick="x">a</b>', "$5 or $6"),
        "a.\tpitch\nb.\toakum",
        "Hob:\tWho?\nTansy:\tI.",
    ],
)
def test_what_only_looks_like_it_stays(typed):
    (paragraph,) = parse(typed)
    assert (paragraph.kind, plain((paragraph,))) == ("p", " ".join(typed.split()))


def test_code_is_left_as_typed():
    code = "—-\n•\ta\nb\tc\nd\te\n|[[a|b]]|\n|—|"
    assert parse(f"```\n{code}\n```") == (Node("pre", arg=code),)


def test_a_line_break_in_a_cell_is_written_again():
    nodes = parse("|a|\n|-|\n|b<br>c|")
    assert Node("br") in walk(nodes)
    assert parse(markdown.prose(nodes)) == nodes


FAULTS = [
    *("|a|\n|-|\n|b|c|", "[note]: moth", ">" * 60 + " moth", "*" * 400 + "moth" + "*" * 400),
    *("``` moth", "<b>moth", "[[moth", "[1]: https://example.com/again"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_in_one_block_spoils_no_other(fault):
    sound = f"{TABLE}\n\n*See* [the almanac][1].\n\n[1]: https://example.org/"
    assert parse(f"{sound}\n\n{fault}\n\n{TABLE}") == parse(sound) + parse(fault) + parse(TABLE)


PIECES = [
    *("\n", "\n", "\n\n", "\t", "|", "\n|—|\n", "—-", "• ", "\uf0b7\t", "<u>", "</u>", "<br>"),
    *("[", "]", "]: ", "[[", "]]", "```", "~~~", "$", " **", "> ", "- ", " moth ", " moth "),
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_word_is_lost(text):
    said = "".join(n if isinstance(n, str) else n.arg for n in walk(parse(text)))
    assert said.count("moth") >= text.count("moth")


def test_a_quotation_of_the_player_has_none_of_these_signs():
    typed = "•\tI broke [the vow](#vow).\n•\tIt <u>hurt</u>,<br>a **lot **\n\n—-\n\n<s>No.</s> Yes."
    assert prose.parse(typed).line == "I broke the vow. It hurt, a lot Yes."


def test_private_text_stays_private_in_any_of_it():
    places = [
        *("•\ta {}\n•\tb", "a\t{}\nb\tc", "|a|\n|—|\n|[[b|c {}]]|d|", "a <u>{}</u>", "[a {}](#b)"),
        *("$\\alpha {}$", "[note]: a{}", "%%I drowned <u>old</u> Zorvax.%% I drowned old Zorvax."),
        "%%We sank poor Zorvax.%% We <b>sank</b> [poor](#x) Zorvax.",
        "•\t%%They hanged Zorvax twice%%\n•\tb\n\nThey hanged Zorvax twice.",
        "``` a\n{}\n\nThe last words.",
    ]
    path, _ = export("\n\n".join(each.format("%%Zorvax%%") for each in places), "a.html")
    assert "zorvax" not in text_of(path)
    assert squeezed("The last words.") in text_of(path)


def test_an_embed_gives_only_the_part_that_it_names(journals):
    journals.mkdir()
    (journals / "Letter.md").write_text(
        "# Why: a plea\n```\n# Code\n```\nJuniper.\n# Lists\n- Sloe\n- Quince ^one\n- Medlar\n\n"
        "> Damson.\n\n^two\n",
        encoding="utf-8",
    )
    entry = "A ![[Letter#^one]] B ![[Letter#^two]] C ![](Letter.md#Why%20a%20plea) D"
    path, warnings = export(entry, "a.html")
    assert squeezed("A Quince B Damson. C Why: a plea # Code Juniper. D") in text_of(path)
    assert warnings == []
