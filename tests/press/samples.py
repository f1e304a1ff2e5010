"""A manuscript with one of everything, and hostile text wherever a player can type."""

from datetime import date

from companion.host.computer.pillow_picture_opener import PillowPictureOpener
from companion.host.computer.typst_typesetter import TypstTypesetter
from companion.press.book.manuscript import CastMember, Manuscript, ManuscriptEntry
from companion.rules.grimoire.spell import Ornament, Spell
from tests.press.reading import png

# For `print_book` and `compose`: what a computer gives them.
COMPUTER = {"typesetter": TypstTypesetter(), "picture_opener": PillowPictureOpener()}
NIGHT = date(2026, 12, 25)
HOSTILE = '<script>x</script> #set page("a3") $5 {{ x }} & &amp; *'
PLAIN = (
    "<script>alert(1)</script>",
    "[go](javascript:alert(1))",
    '<img src="x" onerror="alert(1)">',
    '#set page(width: 1pt) #read("/secret")',
    "$5 and $x$ and {{ x }} and {% raw %} and &",
    "Тишина и λόγος",
)
RICH = (
    """Some *leaning*, **heavy**, ~~struck~~, ==marked== and `typed` words, for [[Pell|a friend]].

# A heading

- salt
  3. moth

> A quotation
> in verse

| Reagent | Price |
|:--|--:|
| Quince | 12 |

[The almanac](<https://example.org/a b?c=é|d#e#f>) and <pell@example.org>.

*[In a link: ![It](moth.png) and after](https://example.org/far.png)*

![A moth](moth.png) ![[moth.png|200]] ![Afar](https://example.org/far.png)

---

    kept   as typed

Unbroken"""
    + "n" * 200
)


def manuscript(folder):
    folder.mkdir(exist_ok=True)
    (folder / "moth.png").write_bytes(png())
    done = Spell(
        "QD",
        1,
        ("3H", "5S", "4D"),
        ("darkness", "visible", "served"),
        book=f"Book {HOSTILE}",
        page=7,
        ornaments=(Ornament("4D", "own", f"Ornament {HOSTILE}"),),
        scars=("9C",),
        kept=("served", "darkness"),
        lens="Fame",
        name=f"Spell {HOSTILE}",
        centre="picture",
        picture="moth.png",
        fate="complete",
    )
    failed = Spell("JS", 2, ("8C", "9D"), ("woe",) * 8, fate="failed")
    notes = (f"Note {HOSTILE}",)
    return Manuscript(
        id="sample-0000",
        folder=folder,
        wizard=f"Ysolde {HOSTILE}",
        goal=f"Goal {HOSTILE}",
        values={"H": "Beauty", "D": "Fame", "C": "<b>Duty</b>", "S": "Wisdom"},
        cast=(CastMember(f"Pell {HOSTILE}", "A friend", f"Fragment {HOSTILE}", "H"),),
        reputation="Adept 2",
        ending="The last omen",
        spells=(done, failed, Spell("KC", 3, ("AH",), ("ash",))),
        superseded=(
            ManuscriptEntry(
                NIGHT, "omen", "Turn 6", "Gone?", prose="An undone thought.", undone=True
            ),
        ),
        entries=(
            ManuscriptEntry(
                NIGHT, "research", "Turn 1", f"Prompt {HOSTILE}", notes, "\n\n".join(PLAIN)
            ),
            ManuscriptEntry(NIGHT, "quest", "Turn 2", "Where?", ("A card.",), RICH, glyph=failed),
            ManuscriptEntry(NIGHT, "consort", "Turn 3", "Who waits?", waiting=True),
            ManuscriptEntry(
                NIGHT, "spell", "Turn 4", "What?", prose="It lights the stair.", spell=1
            ),
            ManuscriptEntry(NIGHT, "naming", done.name, notes=("It joins the goal set.",), spell=1),
            ManuscriptEntry(NIGHT, "failure", "Turn 5", "Why?", prose="It went to smoke.", spell=2),
            ManuscriptEntry(
                NIGHT, "brunch", "At brunch", notes=("It is market day.", "Pell boasts.")
            ),
            ManuscriptEntry(
                NIGHT, "duel", "The first exchange", "Ice meets fire.\n\nWhat do you say?"
            ),
            ManuscriptEntry(
                NIGHT, "free", prose="Shown %%hush one%% shown again. %%hush two\n\nhush three"
            ),
            ManuscriptEntry(NIGHT, "", prose="A loose thought.", loose=True),
            ManuscriptEntry(
                NIGHT, "ending", "The last omen", "And then?", prose="The lamp went out."
            ),
        ),
    )
