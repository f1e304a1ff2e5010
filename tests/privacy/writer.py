"""A player who writes, undoes, rewords, hides, unhides and deletes, in an order that a seed gives.

Each sentence holds a made-up name of its own, so that it can be found wherever it has got to.
It uses only what release 1.1 had too, so that it can write that release's journals.
"""

import os
import random
import re
import subprocess
import sys
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from companion import GamePlan, Library, LoreChange, Refusal, UserError
from tests.privacy import reader
from tests.privacy.page_editor import PageEditor
from tests.privacy.reader import NAME

_WORDS = {
    "did": "buried mended sold burned painted stole weighed followed hid borrowed cursed counted",
    "kind": "cracked yellow bitter salted hollow woollen rusty narrow frozen crooked damp gilded",
    "thing": "kettle ladder heron ledger saddle thimble anchor lantern barrel fiddle apron onion",
    "where": "orchard chimney quarry harbour pantry belfry marsh stable tannery vineyard culvert",
    "more": "quietly again yesterday perhaps twice truly alone afterwards",
}
_SHAPES = (
    "{name} {did} the {kind} {thing} behind the {where}.",
    "I {did} a {thing} for {name}, in the {kind} {where}.",
    "Why has {name} {did} my {kind} {thing}?",
    "My sister died at the {where}, and {name} {did} her {thing}.",
    "I met {name} by the {where} with a {kind} {thing}.",
    "I promised {name} to keep the {kind} {thing} from the {where}.",
)
_CODE = ("I use `%%` for asides.", "```mermaid\n%% towers\nA-->B\n```")


# It dies, with no tidying up, when it is about to put its Nth file in place.
KILLED_EXPORT = """
import itertools, os, sys
from companion.ui.cli import main
count, replace = itertools.count(1), os.replace
os.replace = lambda *names: os._exit(9) if next(count) == int(sys.argv[1]) else replace(*names)
main(sys.argv[2:])
"""
_KEPT = (
    "said",
    "author",
    "wordings",
    "typed",
    "lore",
    "reworded",
    "originals",
    "replaced",
    "games",
    "steps",
)


class Writer(PageEditor):
    def __init__(self, seed, kept=None):
        """`kept` is what an earlier writer's `to_keep` gave, to go on with its journals."""
        self.chance = random.Random(seed)
        self.folder = Path(os.environ["GRIMOIRE_JOURNALS"])
        self.night = date(2026, 3, 1)
        self.said = {}  # each sentence as it was last worded, by its name
        self.author = {}  # and the game in which it was written
        self.wordings = []  # every wording that any sentence has had
        self.typed = []  # the names that were given to the game, and not taken from an entry
        self.lore = []  # all that was named
        self.reworded = []
        self.originals = {}  # of each late answer or rewording, the entry that it goes back to
        self.replaced = []  # the blocks whose wording a later one has replaced
        self.games = []
        self.steps = []
        if kept:
            vars(self).update(kept, night=date.fromisoformat(kept["night"]))
            self.sleep()
        else:
            self._begin(seed=seed)

    def to_keep(self):
        return {name: getattr(self, name) for name in _KEPT} | {"night": str(self.night)}

    def step(self, **weights):
        acts = {
            "answer": 16,
            "write_freely": 1,
            "write_scene": 1,
            "undo": 2,
            "amend": 2,
            "brunch": 0.7,
            "retire": 0.2,
            "sleep": 2.5,
            "inherit": 0.6,
            "reword_on_the_page": 2,
            "hide_on_the_page": 4,
            "take_marks_off": 1.5,
            "delete_a_sentence": 2,
            "delete_what_is_hidden": 1.5,
            "delete_an_entry": 0.7,
            "delete_a_page": 0.2,
            "move_a_page_away": 0.6,
            "bring_a_page_back": 0.4,
            "copy_a_page": 0.8,
            "wrap_a_page": 0.5,
            "conflict": 0.5,
            "kill_an_export": 0.4,
        } | weights
        (act,) = self.chance.choices(list(acts), list(acts.values()))
        self.steps.append(f"{act}: {getattr(self, act)()!r}")

    def standing(self):
        """What a reader of the pages finds, game by game."""
        entries = (each for game in self.games for each in self._library().open(game).entries())
        undone = {self.originals.get(each.id, each.id) for each in entries if each.undone}
        gone = {*undone, *self.replaced, *(b for b, o in self.originals.items() if o in undone)}
        return {game: reader.read(self.folder, game, gone) for game in self.games}

    def answer(self):
        """Play on to a prompt and answer it: anew, with the text that is offered back, or not."""
        if not self._to_a_prompt():
            return self.inherit()
        draft = self.session.snapshot().draft
        text = self._changed(draft) if draft else self._entry() * self._happens(0.9)
        self.session.answer(self._with_the_muse(text))
        self._to_a_prompt(stop="lore.name" if self._happens(0.3) else "")
        return text

    def write_freely(self):
        self.session.write(text := self._entry())
        return text

    def write_scene(self):
        if partners := list(self.session.scene_partners()):
            scene = self.session.scene_with(self.chance.choice(partners))
            self.session.write_scene(scene, text := self._entry())
            return text

    def undo(self):
        """Back to before the last entry."""
        while self.session.begun:
            try:
                self.session.undo()
            except Refusal:  # dice have been shown
                break
            if self.session.decision.prose:
                break

    def amend(self):
        entries = [e for e in self.session.entries() if not (e.undone or e.loose) and e.prompt]
        if entries:
            entry = self.chance.choice(entries)
            text = self._changed(entry.prose) if entry.prose else self._entry()
            if not text.strip():
                return None
            before = reader.block_ids(self.folder)
            self.session.write(text, entry)
            original = self.originals.get(entry.id, entry.id)
            if entry.prose:
                self.replaced += [
                    original,
                    *(b for b, o in self.originals.items() if o == original),
                ]
            (block,) = reader.block_ids(self.folder) - before
            self.originals[block] = original
            return text

    def brunch(self):
        """Rivals take up the words of a boast."""
        if self._take("bluff"):
            for _ in range(8):
                if (decision := self.session.decision).id == "bluff.move":
                    self.session.answer(f"{decision.default}: {self._sentence()}")
                elif decision.id.startswith("bluff."):
                    self.session.answer(decision.default)
            if self.session.decision.id == "bluff.move":
                self.session.answer("interrupt")

    def retire(self):
        """The ending reads back the lore, and the first words."""
        if self._take("retire"):
            return [self.answer() for _ in range(8) if self.session.decision]

    def _take(self, action):
        while self._to_a_prompt(stop="action") and self.session.decision.prose:
            self.session.answer(self._entry())
        options = self.session.decision.options if self.session.decision else ()
        return any(o.id == action and o.enabled for o in options) and self.session.answer(action)

    def sleep(self):
        self.night += timedelta(1)
        self.session = self._library().open(self.games[-1])
        self.session.voiced = True

    def inherit(self):
        if len(self.games) == 1:
            try:
                self._begin(seed=len(self.steps), inherit=self.session.id)
            except UserError as error:
                assert "too few for a book" in str(error)
            return self.session.id

    def kill_an_export(self):
        where = self.chance.choice([["-f", "vault"], ["-f", "vault"], ["-o", "book.md"]])
        export = ["export", *where, "--force", "--game", self.session.id]
        after = str(self.chance.randint(1, 6))
        return subprocess.run([sys.executable, "-c", KILLED_EXPORT, after, *export], stdout=-1)

    # What those are made of

    def _library(self):
        return Library(self.folder, night=self.night)

    def _begin(self, **plan):
        location = self.chance.choice(["classic", "athanasia", "athanasia"])
        self.session = self._library().new_game(GamePlan(location=location, **plan)).begin()
        self.session.voiced = True
        self.games.append(self.session.id)

    def _happens(self, odds):
        return self.chance.random() < odds

    def _to_a_prompt(self, stop=""):
        while decision := self.session.snapshot().decision:
            if decision.prose or decision.id == stop:
                return True
            answer = decision.default or ""
            if decision.id == "action" and self._happens(0.3):
                self._say_what_became_of_one()
            if decision.id == "action" and self._happens(0.6):
                quiet = [o.id for o in decision.options if o.enabled and o.id == "consort"]
                answer = next(iter(quiet), answer)
            elif decision.id == "lore.name" and self._own() and self._happens(0.6):
                answer = self._own()[-1]
            try:
                self.session.answer(answer)
            except Refusal:
                assert decision.id == "lore.name"  # the name is private
                self.session.answer("")
                continue
            if decision.id == "lore.name" and answer:
                self._named(answer)
            elif decision.id == "spell.name":
                self.lore.append(answer)
        return False

    def _say_what_became_of_one(self):
        """A released main knows no conditions, and so has no such entities."""
        if self.session.table.location and (known := getattr(self.session.table, "entities", ())):
            one = self.chance.choice(known)
            with suppress(Refusal):  # it does not fit, or the name is hidden
                to = self.chance.choice(("dead", "away", "given", "gone"))
                self.session.change_lore(LoreChange("condition", one.name, to))

    def _named(self, name):
        asked = [e for e in self.session.entries() if e.about.get("prompt") and not e.undone]
        last = self.session.journal.lineage()[-2].entries
        source = "".join(e.prose for e in asked if e.id in {record.id for record in last})
        self.lore.append(name)
        self.typed += [each for each in re.findall(NAME, name) if each not in source]

    def _with_the_muse(self, text):
        """A question that was accepted quotes a clause of the entry."""
        clause = re.search(rf"(?m)^(I met {NAME} by the \w+)", text)
        if clause and "%%" not in text and self._happens(0.7):
            return f"{text}\n\n*Muse: “{clause[1]}”: What was left unsaid?*"
        return text

    def _own(self):
        return [name for name in self.said if self.author[name] == self.session.id]

    def _sentence(self):
        if self._own() and self._happens(0.08):
            return self.said[self.chance.choice(self._own())]
        name = ""
        while not name or name in self.said:
            letters = (self.chance.choice(each) for each in ("bdfgklmnprstv", "aeiou") * 3)
            name = f"Z{''.join(letters)}x"
        words = {part: self.chance.choice(all.split()) for part, all in _WORDS.items()}
        shown = f"[[{name}]]" if self._happens(0.2) else name
        self.said[name] = self.chance.choice(_SHAPES).format(name=shown, **words)
        self.author[name] = self.session.id
        self.wordings.append(self.said[name])
        return self.said[name]

    def _entry(self):
        count = 60 if self._happens(0.01) else self.chance.randint(1, 3)
        parts = [self._sentence() for _ in range(count)]
        parts = [f"=={part}==" if self._happens(0.35) else part for part in parts]
        parts = [f"%%{part}%%" if self._happens(0.06) else part for part in parts]
        text = self.chance.choice([" ", " ", "\n", "\n\n"]).join(parts)
        return f"{self.chance.choice(_CODE)}\n\n{text}" if self._happens(0.08) else text

    def _changed(self, text):
        for change in (self._reworded, self._hidden):
            if (found := self._find(text)) and self._happens(0.6):
                text = text[: found.start()] + change(found[0]) + text[found.end() :]
        return text

    def _reworded(self, sentence):
        """With one word added or replaced, and only once: any more is a new sentence."""
        name, words = re.search(NAME, sentence)[0], sentence.split(" ")
        places = [at for at, word in enumerate(words) if word.isalpha() and word.islower()]
        if name in self.reworded or not places:
            return sentence
        at = self.chance.choice(places)
        words[at : at + self._happens(0.5)] = [self.chance.choice(_WORDS["more"].split())]
        self.reworded.append(name)
        self.said[name] = " ".join(" ".join(words).replace("==", "").split())
        self.wordings.append(self.said[name])
        return " ".join(words)

    def _hidden(self, sentence):
        if self._happens(0.25):
            return re.sub(rf"\[\[{NAME}\]\]|{NAME}", r"%%\g<0>%%", sentence)
        sentence = self._reworded(sentence) if self._happens(0.3) else sentence
        return self.chance.choice(["%%{}%%", "%% {} %%"]).format(sentence)

    def _find(self, text):
        """One of the sentences in a text that are neither hidden there nor quoted."""
        letters = r"(?:[\w ,\[\]]|\n(?=[\w\[]))"
        found = [
            each
            for each in re.finditer(rf"(==)?(?=[A-Z\[]){letters}+[.?](?(1)==)", text)
            if re.search(NAME, each[0])
            and not text[text.rfind("\n", 0, each.start()) + 1 :].startswith((">", "#"))
            and not _within_marks(text, each.start())
            and text[: each.start()].rstrip(" \n")[-1:] in ".?=%>`"
        ]
        return self.chance.choice(found) if found else None


def _within_marks(text, at):
    return reader.without_code(text[:at].rpartition("<!-- entry")[2]).count("%%") % 2 == 1
