"""The prose that stands in public, and whether some words stand in it."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from companion.app.quoting.muse_mark import without_muse_lines
from companion.app.quoting.quotations import spellings
from companion.base.name_words import ProseWords
from companion.base.prose import parse
from companion.base.prose.spans import Span, blanked, without
from companion.base.prose.words import words
from companion.base.sequences import starts_with
from companion.journal.entries.entry import Entry

if TYPE_CHECKING:
    from companion.base.prose.repeats import SentenceFinder, Words


class PublicWording:
    """Some prose, less its private text and the sentences that are private elsewhere.

    `source` is the prose as written, and `text` is what is left. `repeats` are the spans of
    `source` in which `finder` found a sentence that is private elsewhere.
    """

    def __init__(self, source: str, finder: "SentenceFinder | None" = None) -> None:
        self.source = source
        self.text = parse(source).public if "%%" in source else source
        self.repeats: tuple[Span, ...] = ()
        if finder and ("<" in source or "](" in source or finder.may_be_in(words(self.text))):
            from companion.base.prose.cutting import cut

            self.repeats = tuple(finder.spans_in(source))
            self.text = cut(source, self.hidden) if self.repeats else self.text

    @property
    def hidden(self) -> tuple[Span, ...]:
        """All that is taken out of `source`."""
        return (*parse(self.source).private, *self.repeats)

    @cached_property
    def hidden_sentences(self) -> "frozenset[Words]":
        """The folded words of each sentence that this prose marks private, wholly or in part."""
        if "%%" not in self.source:
            return frozenset()
        from companion.base.prose.repeats import hidden_sentences

        return hidden_sentences(self.source)

    @cached_property
    def own_text(self) -> str:
        """`text` without the muse's lines, which only repeat the player's words."""
        return without_muse_lines(self.text) if "Muse:" in self.text else self.text

    @cached_property
    def line(self) -> str:
        """`text` as plain text on one line, in which to look for a quotation."""
        return parse(self.text).line

    @cached_property
    def words(self) -> ProseWords:
        return ProseWords(self.own_text)

    @cached_property
    def folded(self) -> str:
        """Its words in lower case, both as typed and as plain text.

        Look in it for a `spaced` run.
        """
        return f"{spaced(words(self.own_text))}|{spaced(words(self.line))}"

    @cached_property
    def unbroken(self) -> str | None:
        """`text` without what is left of the sentences that are partly private, if any are."""
        if "%%" not in self.source:
            return None
        from companion.base.prose.cutting import cut
        from companion.base.prose.repeats import sentence_spans

        shown, unmarked = blanked(self.source, self.hidden), self.source.replace("%%", "  ")

        def is_broken(sentence: Span) -> bool:
            left, whole = (words(text[sentence.start : sentence.end]) for text in (shown, unmarked))
            return bool(left) and left != whole

        broken = list(filter(is_broken, sentence_spans(unmarked)))
        return cut(self.source, (*self.hidden, *broken)) if broken else None

    def with_gaps(self, gap: str) -> str:
        """`own_text`, with `gap` wherever something is taken out."""
        return without_muse_lines(without(self.source, self.hidden, gap), gap)


def spaced(run: Sequence[str]) -> str:
    """Words with a space on each side of each, so that `in` matches only whole words."""
    return f" {' '.join(run)} "


class PublicProse:
    """The public prose of all of a game's entries, to be asked whether some words stand in it.

    Call `update` before reading. When entries have only been added, it does little.
    """

    def __init__(self) -> None:
        self.wordings: dict[str, PublicWording] = {}  # of the entries that are not undone
        self.marked: list[Entry] = []  # those of them that have private text
        self.losses = 0  # rises whenever public text is hidden or removed, to drop caches
        # For each test of `texts_where`: how many wordings it has seen, and the ids that passed.
        self._passing: dict[Callable[[str], bool], tuple[int, list[str]]] = {}
        self._earlier: PublicProse | None = None
        self._earlier_losses = 0
        self._entries: Sequence[Entry] = ()
        self._own_hidden: set[Words] = set()
        self._hidden: frozenset[Words] = frozenset()  # an ancestor's too
        self._sentence_finder: SentenceFinder | None = None
        self._found: dict[object, bool] = {}  # the answers of `_anywhere`

    def update(self, entries: Sequence[Entry], earlier: "PublicProse | None") -> None:
        """Take the entries as they now stand.

        `earlier` is the prose of an ancestor, in which words may stand or be hidden too.
        """
        known = len(self._entries)
        only_added = starts_with(entries, self._entries)
        before = {} if only_added else self.wordings
        if not only_added:
            self.wordings, self._own_hidden, known = {}, set(), 0
            self.marked, self._passing = [], {}
        new = set()
        for entry in (each for each in entries[known:] if not each.undone):
            source = (entry.origin.publishable or entry).prose
            if (wording := before.get(entry.id)) is None or wording.source != source:
                wording = PublicWording(source)
                new.add(entry.id)
            self.wordings[entry.id] = wording
            if "%%" in source:
                self._own_hidden |= wording.hidden_sentences
            if entry.origin.marked:
                self.marked.append(entry)
        self._entries, self._earlier = entries, earlier
        lost = self._withhold_repeats(new)
        lost |= any(old.text for id, old in before.items() if self.wordings.get(id) is not old)
        earlier_losses = earlier.losses if earlier else 0
        if lost or earlier_losses != self._earlier_losses:
            self.losses += 1
            self._found, self._earlier_losses = {}, earlier_losses
        # A new entry can turn a no into a yes, so only the yeses are kept.
        self._found = {question: True for question, found in self._found.items() if found}

    def texts_where(self, test: Callable[[str], bool]) -> list[str]:
        """The public text of each entry whose prose, as written, passes a test.

        A test that was given before is tried only on the entries that have been added since.
        """
        seen, ids = self._passing.get(test, (0, []))
        ids += (id for id in islice(self.wordings, seen, None) if test(self.wordings[id].source))
        self._passing[test] = (len(self.wordings), ids)
        return [self.wordings[id].text for id in ids]

    def public_part(self, text: str) -> PublicWording:
        """What is public of prose that is not an entry's: a draft, an earlier wording, a note."""
        hides = PublicWording(text).hidden_sentences
        return PublicWording(
            text, _sentence_finder(self._hidden | hides) if hides else self._sentence_finder
        )

    def has_quotation(self, text: str) -> bool:
        """Whether this text stands in some entry, letter for letter."""
        forms = spellings(text)
        return self._anywhere(("text", text), lambda each: any(f in each.line for f in forms))

    def has_run(self, run: Sequence[str]) -> bool:
        """Whether these words stand together, whatever their case and punctuation."""
        wanted = spaced(words(" ".join(run)))
        return self._anywhere(("run", wanted), lambda wording: wanted in wording.folded)

    def has_word(self, word: str) -> bool:
        """Whether a word of a name stands, inflected or not."""
        return self._anywhere(("word", word), lambda wording: wording.words.has(word))

    def has_together(self, some: Collection[str]) -> bool:
        """Whether all of these words stand in one entry."""
        return self._anywhere(("together", *some), lambda each: all(map(each.words.has, some)))

    def _anywhere(self, question: object, test: Callable[[PublicWording], bool]) -> bool:
        """Whether any wording, here or an ancestor's, passes a test.

        `question` is its cache key.
        """
        if (found := self._found.get(question)) is None:
            found = any(map(test, self.wordings.values()))
            found = found or bool(self._earlier and self._earlier._anywhere(question, test))
            self._found[question] = found
        return found

    def _withhold_repeats(self, new: set[str]) -> bool:
        """Take out of the wordings every sentence that is private anywhere.

        Returns whether that changed a wording whose id is not among the `new`.
        """
        hidden = self._own_hidden | self._earlier._hidden if self._earlier else self._own_hidden
        stale = set(new) if hidden else set()
        if hidden != self._hidden:
            added = [spaced(sentence) for sentence in hidden - self._hidden]
            stale.update(
                id
                for id, each in self.wordings.items()
                if id not in new and (each.repeats or any(run in each.folded for run in added))
            )
            self._hidden, self._sentence_finder = frozenset(hidden), _sentence_finder(hidden)
        again = {id: PublicWording(self.wordings[id].source, self._sentence_finder) for id in stale}
        changed = {
            id: each for id, each in again.items() if each.repeats != self.wordings[id].repeats
        }
        self.wordings.update(changed)
        return not new.issuperset(changed)


def hidden_by(draft: str, text: str) -> str:
    """Some public text, less each sentence that a draft hides."""
    return PublicWording(text, _sentence_finder(PublicWording(draft).hidden_sentences)).text


def _sentence_finder(hidden: "Collection[Words]") -> "SentenceFinder | None":
    if not hidden:
        return None
    from companion.base.prose.repeats import SentenceFinder

    return SentenceFinder(hidden)
