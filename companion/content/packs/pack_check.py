"""Find everything that is wrong with a pack, before a game meets it."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.messages import joined, remedy
from companion.base.toml import read_toml, suggest
from companion.content.packs import interlude_stock, location_files, story_check
from companion.content.packs.pack_files import (
    CARD_TABLES,
    FILES,
    TABLES,
    PackFolder,
    Table,
    faults_in,
)
from companion.content.packs.storybook import SHARED
from companion.content.packs.templating import unfit
from companion.rules.engine import cards
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard

_EVENTFUL = (*CARD_TABLES, "omen", "failure", "progress")  # where a prompt may change the game
_QUOTING = ("echo", "first-words")


def _situation(pronouns: str, *, cast: bool, magic: bool) -> Facts:
    return Facts(
        Wizard("Ash", pronouns, "to topple the regime", {}),
        "Curiosity",
        friend=Person("Pell", pronouns) if cast else None,
        foe=Person("Corvin", pronouns) if cast else None,
        word="lantern" if magic else "",
        spell="Invocation of Rain" if magic else "",
        ancestor="Osric",
    )


_SITUATIONS = {
    "": _situation("they/them", cast=True, magic=True),
    **{f" for {p}": _situation(p, cast=True, magic=True) for p in ("he/him", "she/her", "ve/ver")},
    " when the slots are empty": _situation("they/them", cast=False, magic=True),
    " when there is no word or spell yet": _situation("they/them", cast=True, magic=False),
    " when there is no cast, word or spell": _situation("she/her", cast=False, magic=False),
}


def check(folder: Path) -> list[str]:
    """A sentence for each fault, naming the file, the prompt and the cause."""
    if location_files.is_location(folder):
        return story_check.check_location(folder)
    try:
        pack = PackFolder.open(folder)
        found = list(_misnamed(pack))
    except UserError as error:
        return faults_in(error)
    except OSError as error:
        return [f"{folder} cannot be read ({error.strerror}). Check its name and permissions."]
    homes: dict[str, str] = {}
    for name in TABLES:
        try:
            found += _table_faults(pack, name, homes)
        except UserError as error:
            found += faults_in(error)
    try:
        pack.quick_start()
    except UserError as error:
        found += faults_in(error)
    if (folder / SHARED).is_dir():
        found += story_check.check_shared(folder / SHARED)
    for inner in (
        sorted((folder / "locations").glob("*")) if folder == PackFolder.open().path else ()
    ):
        found += story_check.check_location(inner)
    return found + interlude_stock.check(pack.path)


def count_prompts(pack: PackFolder) -> int:
    """How many prompts a pack's own files hold."""
    if location_files.is_location(pack.path):
        return story_check.count_prompts(pack.path)
    written = (
        read_toml(file).get("prompt") for name in TABLES if (file := pack.file(name)).exists()
    )
    return sum(len(rows) for rows in written if isinstance(rows, list))


def _misnamed(pack: PackFolder) -> Iterator[str]:
    """Files that look meant for the pack, but would never be read."""
    read = {pack.file(name).name.lower() for name in FILES if pack.file(name).exists()}
    for file in sorted(pack.path.iterdir()):
        if file.name.lower() in read or file.name.startswith((".", "~")) or not file.is_file():
            continue
        stem = slug(file.name.partition(".")[0], "")
        if file.suffix.lower() != ".toml":
            meant = ".toml" in file.name.lower() or file.suffix.lower() in (".txt", ".tml", "")
            if meant and stem in FILES and f"{stem}.toml" not in read:
                yield f"{file}: it is not read under this name. Rename it {stem}.toml."
        elif get_close_matches(stem, FILES, cutoff=0.8) or _holds_prompts(file):
            advice = suggest(stem, [f"{name}.toml" for name in FILES])
            yield f"{file}: no table has this name, so it is not read. {advice}"
    if not read and not any(
        (pack.path / name).is_dir() for name in (interlude_stock.FOLDER, SHARED)
    ):
        yield joined(
            f"{pack.path} holds no file of a pack, such as research.toml.",
            remedy("name-pack-folder"),
        )


def _holds_prompts(file: Path) -> bool:
    try:
        return "prompt" in read_toml(file)
    except UserError:
        return True


def _table_faults(pack: PackFolder, name: str, homes: dict[str, str]) -> list[str]:
    """The faults of one table. `homes` gathers the table of each id, to find repeated ones."""
    ours = _ours(name) if pack.overlay else {}
    sound = {prompt for prompts in ours.values() for prompt in prompts}  # needing no second look
    table, found = (ours, []) if ours and not pack.file(name).exists() else pack.read(name)
    for key, prompts in table.items():
        for prompt in prompts:
            where = f"{pack.file(name)}, prompt {prompt.id}"
            if (home := homes.setdefault(prompt.id, name)) != name:
                own, other = (home, name) if prompt in sound else (name, home)
                found.append(
                    f"{pack.file(own)}, prompt {prompt.id}: this id is repeated in "
                    f"{other}.toml. Give each its own."
                )
            if prompt not in sound:
                causes = (*_out_of_place(name, key, prompt), *_template_faults(name, prompt))
                found += (f"{where}: {cause}" for cause in causes)
    return found


@cache
def _ours(name: str) -> Table:
    return PackFolder.open().table(name)


def _out_of_place(table: str, key: str, prompt: Prompt) -> Iterator[str]:
    """A fault for each thing in a prompt that its table does not allow."""
    if table not in _EVENTFUL:
        if prompt.consequences:
            yield "this table's prompts have no consequence. Remove `effect` or `choice`."
        if prompt.stranger:
            yield "this table's prompts bring in no stranger. Remove `stranger`."
    elif not table.startswith("quest") and any(option.quest for option in prompt.consequences):
        yield "only a Quest's prompt can make it longer or shorter. Remove `quest`."
    if prompt.duel and (table != "consort" or cards.suit(key) in cards.RED):
        yield "only a foe (Clubs or Spades, in consort.toml) can offer a duel. Remove `duel`."
    if table == "neutral" and prompt.themes:
        yield "a neutral prompt stands in for veiled ones, so it can have no theme. Reword it."


def _template_faults(table: str, prompt: Prompt) -> Iterator[str]:
    labels = (option.label for option in prompt.consequences if option.label)
    for what, text in (("its text", prompt.text), *(("a label", label) for label in labels)):
        for when, facts in _SITUATIONS.items():
            if cause := unfit(text, facts, quoting=table in _QUOTING, when=when):
                yield f"{what} {cause}" + ("" if cause.endswith("?") else ".")
                break
