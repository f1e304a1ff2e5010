"""A player who writes, marks, undoes, rewords, copies and hides, in an order that a seed gives.

Each sentence holds a made-up name of its own, so that it can be found wherever it has got to.
"""

import os
import random
import re
import shutil
import textwrap
from datetime import date, timedelta
from pathlib import Path

from companion import Library
from companion.app.plans import GamePlan
from companion.rules.protocol import Refusal

NAME = r"Z(?:[bdfgklmnprstv][aeiou]){3}x"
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


class Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.folder = Path(os.environ["GRIMOIRE_JOURNALS"])
        self.night = date(2026, 3, 1)
        self.said = {}  # each sentence as it was last worded, by its name
        self.author = {}  # and the game in which it was written
        self.secrets = set()  # the names of those that have been hidden anywhere
        self.reworded = set()
        self.steps = []
        self.games = []
        self._begin(seed=seed)

    def step(self):
        acts = {
            self.answer: 14,
            self.write_freely: 1,
            self.write_scene: 1,
            self.undo: 2,
            self.amend: 2,
            self.reword_on_the_page: 2,
            self.hide_on_the_page: 4,
            self.copy_a_page: 1,
            self.wrap_a_page: 0.5,
            self.conflict: 0.5,
            self.sleep: 1,
            self.inherit: 0.5,
        }
        (act,) = self.chance.choices(list(acts), list(acts.values()))
        self.steps.append(f"{act.__name__}: {act()!r}")

    # In the game

    def answer(self):
        """Play on to a prompt and answer it: anew, with the text that is offered back, or not."""
        if not self._to_a_prompt():
            return self.inherit()
        draft = self.session.snapshot().draft
        text = self._changed(draft) if draft else self._entry() * self._happens(0.9)
        self.session.answer(text)
        self._note(text)
        self._to_a_prompt(stop="lore.name" if self._happens(0.3) else "")
        return text

    def write_freely(self):
        self.session.write(text := self._entry())
        return self._note(text)

    def write_scene(self):
        if partners := list(self.session.scene_partners()):
            scene = self.session.scene_with(self.chance.choice(partners))
            self.session.write_scene(scene, text := self._entry())
            return self._note(text)

    def undo(self):
        """Back to before the last entry."""
        while self.session.begun:
            self.session.undo()
            if self.session.decision.prose:
                break

    def amend(self):
        entries = [e for e in self.session.entries() if not (e.undone or e.loose) and e.prompt]
        if entries:
            entry = self.chance.choice(entries)
            text = self._changed(entry.prose) if entry.prose else self._entry()
            self.session.write(text, entry)
            return self._note(text)

    def sleep(self):
        self.night += timedelta(1)
        self.session = self._library().open(self.session.id)

    def inherit(self):
        if len(self.games) == 1 and len(self.said.keys() - self.secrets) > 5:
            self._begin(seed=len(self.steps), inherit=self.session.id)
            return self.session.id

    # On the pages

    def reword_on_the_page(self):
        return self._edit(self._reworded)

    def hide_on_the_page(self):
        return self._edit(self._hidden)

    def copy_a_page(self):
        if page := self._page():
            return shutil.copy(page, page.with_stem(f"{page.stem} (copy {len(self.steps)})")).name

    def wrap_a_page(self):
        """As a formatter does."""

        def wrapped(line):
            margin = "> " * line.startswith("> ")
            if line.startswith(("<", "#", "!", "%% t")) or "`" in line:
                return line
            return textwrap.fill(line, 40, subsequent_indent=margin, break_on_hyphens=False)

        if page := self._page():
            self._save(page, "\n".join(map(wrapped, _read(page).split("\n"))))
            return page.name

    def conflict(self):
        """One side of a git conflict hides a sentence, and `recover` may resolve it."""

        def both(sentence):
            return self.chance.sample([sentence, self._hidden(sentence)], 2)

        page, found = self._place()
        if found and "<<<<<<<" not in found.string and not found[0].count("\n"):
            text = found.string
            start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
            if text[start] == ">" or "%%" in text[start:end]:
                return None
            ours, theirs = (
                text[start : found.start()] + each + text[found.end() : end]
                for each in both(found[0])
            )
            marks = f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other"
            self._save(page, text[:start] + marks + text[end:])
            self._note(marks)
            repair = self._library().repair()
            for finding in repair.check() if self._happens(0.6) else ():
                if finding.kind == "conflict":
                    repair.mend(finding)
            return marks

    # What those are made of

    def _library(self):
        return Library(self.folder, night=self.night)

    def _begin(self, **plan):
        location = self.chance.choice(["classic", "athanasia", "athanasia"])
        self.session = self._library().new_game(GamePlan(location=location, **plan)).begin()
        self.games.append(self.session.id)

    def _happens(self, odds):
        return self.chance.random() < odds

    def _to_a_prompt(self, stop=""):
        while decision := self.session.snapshot().decision:
            if decision.prose or decision.id == stop:
                return True
            answer = decision.default or ""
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
        return False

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
        self.reworded.add(name)
        self.said[name] = " ".join(" ".join(words).replace("==", "").split())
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

    def _page(self):
        pages = sorted(self.folder.glob("*.md"))
        return self.chance.choice(pages) if pages else None

    def _place(self):
        page = self._page()
        return page, page and self._find(_read(page))

    def _edit(self, change):
        page, found = self._place()
        if found:
            new = change(found[0])
            self._save(page, found.string[: found.start()] + new + found.string[found.end() :])
            return page.name, self._note(new)

    def _save(self, page, text):
        page.write_text(text, encoding="utf-8")

    def _note(self, text):
        for hidden in _without_code(text).split("%%")[1::2]:
            self.secrets.update(re.findall(NAME, hidden))
        return text


def _read(page):
    return page.read_text(encoding="utf-8")


def _without_code(text):
    return re.sub(r"`%%`|%%\stowers", "", text)


def _within_marks(text, at):
    return _without_code(text[:at].rpartition("<!-- entry")[2]).count("%%") % 2 == 1
