"""A script written against the modules of release 1.0. Never change it: it must go on working."""

import sys
from datetime import date
from pathlib import Path

import companion.sitting.recap
from companion.base.errors import Trouble
from companion.base.prose import public
from companion.base.settings import Settings
from companion.content.books.drawing import Drawing
from companion.content.pack import OpenPack
from companion.content.rulesets import load_ruleset
from companion.journal import index
from companion.journal.folder import Folder
from companion.journal.journal import Moved
from companion.players import habits
from companion.press.glyph import svg, terminal
from companion.press.manuscript import Options
from companion.rules import games, grimoire
from companion.rules.character import roll_sheet
from companion.rules.protocol import Entry, Refusal
from companion.rules.state import State
from companion.rules.turn import ACTIONS
from companion.sitting import amending, binding, interludes, memory, repair, saves, whereabouts
from companion.sitting.beginning import Beginning, Plan
from companion.sitting.musing import Muse, Question
from companion.sitting.seeding import deal_spells
from companion.sitting.simulation import simulate
from companion.sitting.sitting import Sitting

folder, settings = Folder(Path("journals")), Settings(muse_model="none")
beginning = Beginning(folder, settings, Plan(seed=3, rules="gentle"))
sitting = beginning.begin(beginning.roll("Ysolde"), date(2026, 3, 14))
print(isinstance(sitting, Sitting), sitting.title, sitting.state.coin, ACTIONS["discover"][0])

while sitting.decision.id != "glyph.centre":
    decision = sitting.decision
    sitting.answer("The heron %%lied%% flew." if decision.prose else decision.default)
sitting.answer("picture")
events = sitting.answer(sys.argv[1])
print([event.entry.kind for event in events if isinstance(event.entry, Entry)])
spell = sitting.table.finished[-1]
print(spell.picture, svg.draw(spell)[:4], len(terminal.draw(spell, 20, 10)))

other = Sitting.open(folder, "ysolde", settings)
sitting.answer("")
try:
    other.answer("Too late.")
except Moved as error:
    print("moved", isinstance(error, Trouble), other.head == sitting.head)
try:
    sitting.answer("no such action")
except Trouble:
    print("a refusal is no trouble")
except Refusal as error:
    print(error)

name = amending.details(sitting)[0]
print(amending.amend(sitting, name, "Ysolde Ash"), len(memory.waiting(sitting=sitting)))
print(public(memory.last_written(sitting)[1]), companion.sitting.recap.recap(sitting).facts[0])
print(
    [game.wizard for game in whereabouts.listing(folder)],
    index.search(folder.path, "heron")[0].night,
)
print([finding.kind for finding in repair.survey(folder)])
print(saves.load_state(saves.dump_state(sitting.state)) == sitting.state)

bound = binding.export(sitting, "md", Path("book.md"), options=Options(prompts=False))
print(
    bound.format, "heron" in bound.path.read_text("utf-8"), "lied" in bound.path.read_text("utf-8")
)

muse = Muse.of(sitting)
print(muse is Muse.of(sitting), muse.sitting is sitting, isinstance(muse.ask("Who?", ""), Question))

brunch = interludes.begin_bluff(folder, settings, interludes.Plan(seed=1), short=True)
print(isinstance(brunch, Sitting), brunch.decision.id)

pack = OpenPack()
sheet = roll_sheet(pack.quick_start, 7)
state, _ = grimoire.begin(State(load_ruleset("harsh"), sheet.wizard, sheet.slots, 7), pack)
while decision := games.pending(state):
    state, _ = games.apply(state, habits.default(decision), pack)
print(state.ending, state.turn)
print(simulate(load_ruleset("standard"), None, "casual", 5, seed=1)["endings"])
print(deal_spells(Drawing("tempest", 1), 1, 1)[0].spell.cards)
