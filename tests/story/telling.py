"""Located games for tests: small locations of their own, and a player who names all lore."""

from itertools import count
from pathlib import Path

from companion.content.packs import location_files
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.rules import games
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.setup import located
from tests.support import Player, usual_answer

MANIFEST = """
name = "Testing Ground"
threat = "the Damp"
foe_arcs = []
[[goal]]
id = "dry"
text = "to dry out"
"""
BUNDLED = [folder.name for folder in sorted(location_files.bundled_folder().iterdir())]


def location(folder="ground", manifest=MANIFEST, **tables):
    """Write a location. Each table is the TOML of its prompts, with `---` between them."""
    path = Path(folder).absolute()
    path.mkdir(exist_ok=True)
    (path / "location.toml").write_text(manifest, encoding="utf-8")
    for table, prompts in tables.items():
        text = "".join(f"[[prompt]]\n{each.strip()}\n" for each in prompts.split("---"))
        (path / f"{table.replace('_', '-')}.toml").write_text(text, encoding="utf-8")
    return path


def begin(where="athanasia", seed=1, rules="standard", pack=None, **more):
    setting = location_files.read(location_files.find(str(where))).setting
    pack = pack or LoadedPack(setting=setting)
    sheet = roll_sheet(pack.quick_start, seed)
    state = with_cast(State(load_ruleset(rules), sheet.wizard, seed, **more), sheet.slots)
    return grimoire.begin(located(state, setting), pack)[0], pack


def moves(state, pack):
    """Each decision of a game of defaults, with the events and the state that follow it."""
    numbers = count(1)
    while decision := games.pending(state):
        answer = "Words." if decision.prose else decision.default
        answer = f"Name{next(numbers)}" if decision.id == "lore.name" else answer
        state, events = games.apply(state, answer, pack)
        yield decision, events, state


def until(state, pack, wanted):
    """The first state of a game of defaults of which `wanted` holds."""
    return next(after for _, _, after in moves(state, pack) if wanted(after))


def opened(*options, seed=1, where="athanasia"):
    """A game past its opening, with three pieces of lore."""
    player = Player.begin("--location", where, *options, seed=seed)
    player.send(
        *("I live over the dye works. The attic leaks.", "the attic"),
        *("They took Ilse Varga in March. Ilse never lied.", "Ilse", "here"),
        *("Time.", "", "Fear.", ""),  # the goal's need and its obstacle, which go unnamed
        *("Under the board lies my father's razor.", "my father's razor"),
    )
    return player


def naming(shown):
    """As `usual_answer`, with a new name for all lore."""
    if shown["decision"]["id"] == "lore.name":
        return f"Thing{len(shown['table']['lore'])}"
    return usual_answer(shown)


def at_a_prompt():
    player = opened()
    player.play("entry")
    return player
