"""A game's entries with all that is private taken out, wherever it has been copied to.

What any version or copy of an entry hides is hidden in all of them, and in all that quoted it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from companion.base.prose import public
from companion.base.prose.likeness import (
    Sentence,
    Words,
    line_of,
    located_sentences,
    resembles,
    sentence_of,
)
from companion.base.prose.quotations import Mention, NameIndex, PromptText
from companion.base.prose.secret_index import AnalysedText, SecretIndex
from companion.base.prose.spans import Span, replaced, united, without
from companion.base.prose.words import words
from companion.journal.entries import Entry, Origin

_PHRASE = 4  # words; a shorter quotation is as likely the pack's own as the player's
_Said = tuple[Words, str]  # some words; and their spelling, if they are a name


class _Read:
    """One entry, and what has been worked out about it."""

    def __init__(self, entry: Entry, wordings: dict[str, AnalysedText]) -> None:
        def wording(text: str) -> AnalysedText:
            return wordings.get(text) or wordings.setdefault(text, AnalysedText(text))

        self.entry = self.shown = entry
        self.prose = self.public = wording(entry.prose)
        self.earlier = [wording(text) for text in entry.earlier]
        self.prompt_texts = [
            PromptText(public(t)) for t in (entry.heading, entry.prompt, *entry.notes)
        ]
        self.sources = [wording(text) for text in dict.fromkeys(entry.marked_texts())]
        self.cuts: list[Span] = []
        self.settled = False  # what is shown of it is up to date
        self.unsure = False  # a new secret may take a quotation out of it
        self.withheld = False  # more is left out than it marks itself
        self.lacks: set[_Said] = set()  # more of it may be shown, once one of these is public
        self.open = False  # or whatever is written next

    @property
    def superseded(self) -> bool:
        """Whether it may be another entry over again: undone, recovered or not yet logged."""
        entry = self.entry
        return entry.undone or not entry.about or bool(entry.about.get("recovered"))

    @cached_property
    def kinships(self) -> list[object]:
        prompt, turn = self.entry.prompt.split()[:12], self.entry.about.get("turn")
        inherited = self.entry.origin.place < 0
        return [(key, inherited) for key in (" ".join(prompt), str(turn or "")) if key]

    @cached_property
    def keys(self) -> set[Words]:
        said = [each.words for each in self.prompt_texts]
        return {run[at : at + n] for run in said for at in range(len(run)) for n in (1, 2)}


class PublicEntries:
    """Call `update` before reading. When entries have only been added, it does little."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._wordings: dict[str, AnalysedText] = {}
        self._begin()

    def _begin(self) -> None:
        self._reads: dict[str, _Read] = {}
        self._kin: dict[object, list[_Read]] = {}
        self._superseded: dict[object, list[_Read]] = {}
        self._secrets, self._names = SecretIndex(), NameIndex()
        self._sheet: list[tuple[str, bool]] = []  # what hides facts; and if it is in the opening
        self._facts: dict[str, str] = {}
        self._standing: set[_Said] = set()
        self._absent: dict[_Said, int] = {}  # from how many entries, from the first
        self._missed: set[_Said] = set()  # what was looked for in vain, for the entry being shown
        self._weighed = False  # whether that entry was weighed against the whole story

    def update(self, entries: Sequence[Entry], facts: Iterable[str] = ()) -> None:
        """`facts` are the names that the game itself holds. To say one privately hides nothing."""
        facts, new = set(facts), self._added(entries)
        if new is None or not facts >= self._facts.keys():
            used = [w for read in self._reads.values() for w in (read.prose, *read.sources)]
            self._wordings = {each.text: each for each in used}
            self._begin()
            new = list(entries)
        old = list(self._reads.values())
        reads = [self._register(entry) for entry in new]
        if any(read.entry.origin.above for read in reads):
            self._facts, self._standing = {}, set()
            for read in old:
                read.settled = False
        told = {f: line_of([words(self.fact(f))]) for f in facts - self._facts.keys()}
        self._facts |= told
        for read in reads:
            self._cut(read)
        if hides := any(read.sources for read in reads):
            self._revisit(old, reads)
        grown = "|".join([*(read.public.line for read in reads), *told.values()])
        for read in self._reads.values():
            freed = read.withheld and (reads or told) and self._may_show_more(read, grown)
            if freed or not read.settled or (hides and read.unsure):
                self._show(read)
        self.entries = [self._reads[entry.id].shown for entry in entries]

    def withheld(self) -> list[Entry]:
        """The entries that lose more than their own marks hide."""
        own = (read for read in self._reads.values() if read.entry.origin.place >= 0)
        return [read.shown for read in own if read.withheld]

    def prose_with_gaps(self, entry: str, gap: str) -> str:
        """An entry's own public prose, with `gap` wherever something is taken out."""
        read = self._reads[entry]
        spans = (*read.prose.prose.private, *read.cuts, *read.prose.muse_lines)
        return without(read.entry.prose, spans, gap)

    def fact(self, text: str) -> str:
        """A name or a goal from the log; or nothing, if it is hidden where a page gives it."""
        text = public(text)
        line = line_of([words(text)])
        hidden = line.strip() and any(
            secret in line or (opening and line in secret) for secret, opening in self._sheet
        )
        return "" if hidden else text

    def is_hidden(self, text: str) -> bool:
        said = sentence_of(words(text))
        name = text.strip() if len(said.words) < _PHRASE else ""
        if not said.words or self._stands(said.words, name if name[:1].isupper() else ""):
            return False
        return self._secrets.holds(said.words) or (not name and self._gives_away(text))

    def prompt(self, text: str) -> str:
        """A prompt that is on no page yet."""
        prompt_text = PromptText(public(text))
        return _elided(prompt_text, self._prompt_cuts(prompt_text, len(self._reads) + 10**6, ())[0])

    def draft(self, text: str) -> str:
        """Prose that is on no page yet, and may be any entry over again."""
        draft = AnalysedText(text)
        cut = {s.words for r in self._reads.values() if r.cuts for s in _touched(r.prose, r.cuts)}
        cuts = [s.span for s in draft.sentences if s.words in cut or self._like_a_secret(s)]
        return without(text, (*draft.prose.private, *cuts))

    def _added(self, entries: Sequence[Entry]) -> list[Entry] | None:
        """The new entries, unless any other has changed or gone."""
        new = []
        for entry in entries:
            if (read := self._reads.get(entry.id)) is None:
                new.append(entry)
            elif read.entry is not entry:
                if (read.entry, read.entry.origin) != (entry, entry.origin):
                    return None
                read.entry = entry
        return new if len(entries) - len(new) == len(self._reads) else None

    def _register(self, entry: Entry) -> _Read:
        read = self._reads[entry.id] = _Read(entry, self._wordings)
        for source in read.sources:
            self._secrets.add(source)
        _add_names(self._names, read)
        for key in read.kinships:
            self._kin.setdefault(key, []).append(read)
            if read.superseded:
                self._superseded.setdefault(key, []).append(read)
        opening = entry.about.get("kind") == "wizard"
        for source in read.sources if opening else map(AnalysedText, entry.origin.above):
            whole = [s.said for s in source.secrets if s.said.telling or len(s.said.words) > 2]
            self._sheet += [(line_of([said.words]), opening) for said in whole]
        return read

    def _kin_of(self, read: _Read) -> dict[_Read, None]:
        among = self._kin if read.superseded else self._superseded
        return dict.fromkeys(
            [read, *(each for key in read.kinships for each in among.get(key, ()))]
        )

    def _revisit(self, old: list[_Read], new: list[_Read]) -> None:
        """Look again at those earlier entries that the new secrets may touch."""
        if not old:
            return
        secrets, names = SecretIndex(), NameIndex()
        for read in new:
            _add_names(names, read)
            for source in read.sources:
                secrets.add(source)
        kin = {each for read in new if read.sources for each in self._kin_of(read)}
        keys, lost = names.keys(), False
        for read in old:
            doubtful = read.superseded or read.earlier or read.entry.origin.joined or read in kin
            if doubtful or secrets.may_be_repeated(read.prose.telling):
                before = read.cuts
                self._cut(read)
                lost |= read.cuts != before
            elif read.prose.muse_lines or not keys.isdisjoint(read.keys):
                read.settled = False
        if lost:  # what stood in public may stand there no longer
            self._standing.clear()
            for read in old:
                read.settled = False

    def _cut(self, read: _Read) -> None:
        entry = read.entry
        stale = entry.undone or entry.origin.joined or bool(entry.about.get("recovered"))
        read.cuts = self._prose_cuts(read, read.prose, stale=stale)
        if entry.origin.hidden and entry.prose:
            read.cuts = [Span("private", 0, len(entry.prose))]
        left = without(entry.prose, (*read.prose.prose.private, *read.cuts))
        read.public, read.settled = AnalysedText(left) if read.cuts else read.prose, False

    def _prose_cuts(self, read: _Read, wording: AnalysedText, *, stale: bool) -> list[Span]:
        sources = (s for kin in self._kin_of(read) for s in kin.sources if s is not wording)
        cuts = [cut for source in sources for cut in source.cuts_in(wording, stale=stale)]
        done = {sentence.start for sentence in _touched(wording, cuts)}
        leaks = self._like_a_secret if stale or read.superseded else self._secrets.repeated
        cuts += [each.span for each in wording.sentences if each.start not in done and leaks(each)]
        return united(cuts)

    def _like_a_secret(self, sentence: Sentence) -> bool:
        secrets = self._secrets
        return (
            secrets.repeated(sentence) or secrets.like(sentence, 2) or secrets.around(sentence, 2)
        )

    def _may_show_more(self, read: _Read, grown: str) -> bool:
        """Whether what was withheld of an entry may stand in public, now that this does."""
        return read.open or any(line_of([said]) in grown for said, _ in read.lacks)

    def _show(self, read: _Read) -> None:
        entry, place = read.entry, read.entry.origin.place
        self._missed, self._weighed = set(), False
        found = [
            self._prompt_cuts(each, place, _quoted(entry, each) if at == 1 else ())
            for at, each in enumerate(read.prompt_texts)
        ]
        heading, prompt, *notes = map(_elided, read.prompt_texts, (cuts for cuts, _ in found))
        if entry.origin.hidden:
            heading, prompt, notes = "", "", []
        prose, earlier = self._left(read.prose, read.cuts), list(self._earlier(read))
        shown = replace(
            entry,
            heading=heading,
            prompt=prompt,
            notes=tuple(notes),
            prose=prose,
            earlier=tuple(earlier),
            origin=Origin(place),
        )
        read.shown = entry if shown == entry and not read.sources else shown
        own = [each.prose.public for each in read.earlier if each.prose.public.strip()]
        read.withheld = not entry.origin.hidden and (
            prose != read.prose.prose.public or earlier != own or any(cuts for cuts, _ in found)
        )
        read.settled, read.unsure = True, not all(sure for _, sure in found)
        read.lacks, read.open, self._missed = self._missed, self._weighed, set()

    def _earlier(self, read: _Read) -> Iterator[str]:
        """An entry may have been reworded so as to hide something, in any words at all."""
        wordings = [*read.earlier, read.prose]
        hiding = max((at for at, each in enumerate(wordings) if each.prose.private), default=0)
        for wording in read.earlier[hiding:]:
            if (left := self._left(wording, self._prose_cuts(read, wording, stale=True))).strip():
                yield left

    def _left(self, wording: AnalysedText, cuts: list[Span]) -> str:
        """The muse's lines were made from the player's words, so they are judged as quotations."""
        asked = [s for s in wording.muse_lines if self._tells(wording.text[s.start : s.end])]
        return without(wording.text, (*wording.prose.private, *cuts, *asked))

    def _tells(self, text: str) -> bool:
        said = sentence_of(words(public(text))[1:])
        shown = [each.public.telling for each in self._story()]
        unsaid = self._secrets.tells(said.telling).difference(*shown)
        return bool(unsaid) or self._like_a_secret(said)

    def _prompt_cuts(
        self, prompt_text: PromptText, place: int, quoted: Sequence[Span]
    ) -> tuple[list[Span], bool]:
        """What must go, and whether no new secret could make a quotation in it go too."""
        cuts, sure, kept = [], True, []
        for span in prompt_text.quotations:
            text = prompt_text.text[span.start : span.end]
            said = tuple(words(text))
            if not said or (len(said) < _PHRASE and span not in quoted):
                continue
            if self._stands(said):
                kept.append(span)
            elif self._gives_away(text) or (span in quoted and not self._accounted_for(text)):
                cuts.append(span)
            else:
                sure = False
        for mention in self._names.found_in(prompt_text, place):
            inside = any(k.start <= mention.span.start and mention.span.end <= k.end for k in kept)
            if not inside and not self._stands(mention.key, _spelling(prompt_text, mention)):
                start, end = mention.span[1:]
                around = (q for q in prompt_text.quotations if q.start <= start and end <= q.end)
                cuts.append(next(around, mention.span))
        return cuts, sure

    def _gives_away(self, text: str) -> bool:
        secrets = self._secrets
        return any(
            (secrets.like(each) or secrets.around(each) or secrets.repeated(each))
            and not self._stands(each.words)
            for each in located_sentences(text)
        )

    def _accounted_for(self, text: str) -> bool:
        """Whether a quotation that stands nowhere was only reworded, or nothing is private."""
        return not self._secrets.secrets or all(
            any(
                resembles(each, said)
                for read in self._story()
                if not said.telling or said.telling & read.public.telling
                for each in read.public.sentences
            )
            for said in located_sentences(text)
        )

    def _stands(self, said: Words, spelling: str = "") -> bool:
        """Whether these words stand in public. A name's `spelling` tells Ash from ash."""
        if (said, spelling) not in self._standing:
            run = line_of([said])
            unseen = islice(self._reads.values(), self._absent.get((said, spelling), 0), None)
            shown = (r.public for r in unseen if not r.entry.undone and run in r.public.line)
            spelt = (not spelling or each.spells(spelling) for each in shown)
            if not (any(run in line for line in self._facts.values()) or any(spelt)):
                self._absent[said, spelling] = len(self._reads)
                self._missed.add((said, spelling))
                return False
            self._standing.add((said, spelling))
        return True

    def _story(self) -> Iterator[_Read]:
        self._weighed = True
        return (read for read in self._reads.values() if not read.entry.undone)


def as_inherited(entries: Sequence[Entry]) -> list[Entry]:
    """An ancestor's entries, placed before all of an heir's, whose prompts may quote them."""
    shift = max((entry.origin.place for entry in entries), default=0) + 1
    return [replace(e, origin=e.origin._replace(place=e.origin.place - shift)) for e in entries]


def _add_names(names: NameIndex, read: _Read) -> None:
    for source in read.sources:
        names.add(source, read.entry.origin.place)
    for text in read.entry.origin.above:
        names.add(AnalysedText(text), NameIndex.ANYWHERE)


def _quoted(entry: Entry, prompt: PromptText) -> list[Span]:
    """The quotations that are known to be of the player. Logs of 1.0 know only of two kinds."""
    known, found = entry.about.get("quotes"), prompt.quotations
    if isinstance(known, list):
        return [span for at, span in enumerate(found) if at in known]
    return found[-1:] if "echo" in entry.about or entry.about.get("kind") == "first-words" else []


def _spelling(prompt_text: PromptText, mention: Mention) -> str:
    return prompt_text.text[mention.span.start : mention.span.end] if mention.sure else ""


def _elided(prompt_text: PromptText, cuts: list[Span]) -> str:
    """One ellipsis stands for cuts that have only spaces between them."""
    text, joined = prompt_text.text, list[Span]()
    for cut in united(cuts):
        if joined and not text[joined[-1].end : cut.start].strip():
            cut = cut._replace(start=joined.pop().start)
        joined.append(cut)
    return replaced(text, joined, lambda _: "…")


def _touched(wording: AnalysedText, cuts: list[Span]) -> Iterator[Sentence]:
    """The sentences in which cuts begin."""
    starts = sorted((cut.start for cut in cuts), reverse=True)
    for sentence in wording.sentences if starts else ():
        while starts and starts[-1] < sentence.start:
            starts.pop()
        if starts and starts[-1] < sentence.end:
            yield sentence
