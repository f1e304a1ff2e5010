"""Remind the player of their own sentences under a located game's prompt. No page holds these."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from companion.app.lore import doubts, lore_suggestions, spell_names
from companion.app.lore.epithets import with_epithets
from companion.app.lore.nature_guess import guess_nature
from companion.app.lore.new_names import pronouns_as_introduced
from companion.app.lore.references import is_in_prompt
from companion.app.lore.spell_story import limit_of
from companion.app.lore.telling_sentences import is_whole, reminder, whole_gist
from companion.app.lore.told_changes import told_changes
from companion.app.quoting.mentions import (
    describing,
    description,
    gist,
    last_about,
    pattern,
    quotable,
)
from companion.app.quoting.own_words import with_quotation
from companion.base.prose import in_quotes, public, unquoted
from companion.journal.entries.entry import Entry
from companion.rules.engine.protocol import Decision, Option, Reminder
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.prompts.prompting import stops_ahead
from companion.rules.grimoire.state import State

_AT_MOST = 2  # quotations under one prompt
_NEWS = 3  # turns for which the telling of a change is what is quoted
# A player who writes the whole errand at once is contradicted by its later stops.
_MORE_STOPS = Reminder("More stops follow, so leave the Quest's end for the last.")

Ancestors = Callable[[], Sequence[Entry]]


def with_recalls(
    decision: Decision,
    state: State,
    lore: Sequence[Entity],
    entries: Sequence[Entry],
    ancestors: Ancestors,
    noticed: Mapping[str, str],
) -> Decision:
    """The decision with the player's earlier sentences under its prompt, or a suggested name.

    `entries` and the `ancestors`' are public. `lore` is the prompt's, as it is known.
    """
    if decision.id == "lore.name":
        suggested, step = _suggestion(state, entries, noticed), state.agenda[0]
        linked = [link.target for entry in entries[-1:] for link in quotable(entry).wikilinks]
        ours_first = step.default and step.part != "for" and suggested not in linked
        return replace(decision, default=step.default if ours_first else suggested or step.default)
    if decision.id in ("slot.name", "slot.pronouns"):
        return replace(decision, default=_of_a_stranger(state, entries) or decision.default)
    if decision.id == "spell.nature":
        entry = describing(state.agenda[0].spell, entries)
        guess = guess_nature(quotable(entry).story) if entry else ""
        return replace(decision, default=guess or decision.default)
    if decision.id == "lore.condition":
        return _with_what_was_told(decision, state.entities[state.agenda[0].entity], entries)
    if decision.id == "spell.name":
        step = state.agenda[0]
        name = spell_names.suggest(step.prefix, state.spell(step.spell).kept)
        return replace(decision, default=name or decision.default)
    if not state.asking or state.interlude:
        return decision
    said = list(dict.fromkeys(_recalled(state, lore, entries, ancestors)))[:_AT_MOST]
    is_a_stop = decision.id == "entry" and state.asking.table == "quest"
    if is_a_stop and stops_ahead(state):
        said.append(_MORE_STOPS)
    if decision.id in ("trial.spell", "trial.second"):
        options = tuple(_with_description(each, state, entries) for each in decision.options)
        decision = replace(decision, options=options)
    return decision.with_reminders(*said)


def _with_description(option: Option, state: State, entries: Sequence[Entry]) -> Option:
    """An option of a trial, with the player's description of its spell. Its id is the face."""
    spell = next((each for each in state.completed if each.face == option.id), None)
    text = ""
    if spell:
        text = " ".join(
            filter(None, (description(spell.number, entries), _limit(spell.number, entries)))
        )
    return with_quotation(option, in_quotes(text)) if text else option


def _limit(spell: int, entries: Sequence[Entry]) -> str:
    entry = limit_of(spell, entries)
    return gist(entry) if entry else ""


def _recalled(
    state: State, known: Sequence[Entity], entries: Sequence[Entry], ancestors: Ancestors
) -> Iterator[Reminder]:
    """A line for each thing that the prompt recalls, such as `You wrote: “…”`."""
    assert state.asking is not None
    for recall in state.asking.recalls:
        lead, text = "You wrote", ""
        if recall.kind == "spell":
            lead, text = state.spell(int(recall.id)).name, description(int(recall.id), entries)
        elif recall.kind == "limit":
            lead = f"The limit of {state.spell(int(recall.id)).name}"
            text = _limit(int(recall.id), entries)
        elif recall.kind == "goal":
            lead, text = "Your goal", public(state.wizard.goal).strip()
        elif recall.kind == "lore" and (
            lore := next((x for x in known if x.id == recall.id), None)
        ):
            if lore.origin == "heir":
                lead, text = f"{state.ancestor} wrote", reminder(lore, ancestors())
            else:
                text = _its_fate(lore, entries) or reminder(lore, entries)
        elif recall.kind == "boast":
            entry = last_about(entries, "words", recall.id)
            lead, text = "At brunch, you said", gist(entry) if entry else ""
            if not text:
                yield Reminder(f"At brunch, you boasted of bewitching {recall.victims}.")
        elif recall.kind == "arc":
            entry = last_about(entries, "arc", recall.id)
            lead, text = "Last time, you wrote", _about_the_person(state, recall.id, entry)
        if text:
            yield Reminder(f"{lead}: {in_quotes(text)}", lead, unquoted(text))


def _its_fate(lore: Entity, entries: Sequence[Entry]) -> str:
    """The sentence that told of a recent change, though it may have only a pronoun for the name."""
    if not lore.condition or lore.seen - lore.since > _NEWS:
        return ""
    before = replace(lore, condition="")
    for entry in reversed(entries):
        if 0 <= lore.since - entry.about.get("turn", 0) <= 1:
            asked = [lore.id] if is_in_prompt(lore, entry.prompt) else []
            for told in told_changes(quotable(entry).story, [before], asked):
                if told.to == lore.condition and is_whole(told.quote):
                    return told.quote
    return ""


def _about_the_person(state: State, arc_id: str, entry: Entry | None) -> str:
    """From the entry for an arc's last beat: a sentence about its person, or else its opening."""
    if entry is None or state.story is None:
        return ""
    people = (state.entities[arc.person] for arc in state.story.arcs if arc.id == arc_id)
    said = (reminder(replace(person, prompt=""), [entry]) for person in people)
    return next(said, "") or whole_gist(entry)


def _suggestion(state: State, entries: Sequence[Entry], noticed: Mapping[str, str]) -> str:
    """A name to offer for new lore, from the entry written this turn; or nothing."""
    step = state.agenda[0]
    entry = last_about(entries, "prompt", step.prompt)
    if entry is None or entry.about.get("turn") != state.turn:
        return ""
    cast = [person.name for person in state.slots.values() if person]
    if step.part and (first := next((x for x in cast if _opens_with(entry, x)), "")):
        return first
    known = [state.wizard.name, *cast]
    known += [name for each in state.lore if each.origin != "link" for name in each.names]
    if state.story:
        setting = state.story.setting
        known += [setting.name, setting.threat, setting.facts.get("custom", "")]
    kind = step.gives.partition(":")[0]
    kinds = {"need": ("thing",), "obstacle": ("person", "thing")}.get(step.part, (kind,))
    found = (lore_suggestions.suggest(entry.prose, each, known, noticed) for each in kinds)
    return next(filter(None, found), "")


def _of_a_stranger(state: State, entries: Sequence[Entry]) -> str:
    """The name, or else the pronouns, that this turn's last entry gives one who takes a slot."""
    step, entry = state.agenda[0], next((e for e in reversed(entries) if e.prose.strip()), None)
    if entry is None or step.person is None or entry.about.get("turn") != state.turn:
        return ""
    story = quotable(entry).story
    if step.do == "slot.pronouns":
        known_one = state.entities.get(step.person.id)
        is_settled = known_one and known_one.pronouns
        return "" if is_settled else pronouns_as_introduced(step.person.name, story)
    known = [state.wizard.name, *(name for each in state.entities.values() for name in each.names)]
    name = lore_suggestions.suggest(story, "person", known)
    return name if name[:1].isupper() and name not in entry.prompt else ""


def _with_what_was_told(decision: Decision, lore: Entity, entries: Sequence[Entry]) -> Decision:
    """The question of how things stand, with the sentence that raised it, and what that tells."""
    (lore,) = with_epithets([lore], entries)
    hinted = doubts.hint(lore, doubts.answers_since_told(lore, entries))
    if not any(hinted in " ".join(quotable(each).story.split()) for each in reversed(entries)):
        hinted = ""  # part of that sentence is private
    is_new = lore.told <= lore.turn and not lore.condition
    naming = last_about(entries, "prompt", lore.prompt) if is_new else None
    told = told_changes(f"{quotable(naming).story if naming else ''}\n\n{hinted}", [lore])
    why = f"\n\nIt may be nothing, but you wrote: {in_quotes(hinted)}"
    prompt = decision.prompt + why if hinted and is_whole(hinted) else decision.prompt
    return replace(decision, prompt=prompt, default=told[0].to if told else decision.default)


def _opens_with(entry: Entry, name: str) -> bool:
    """Whether an answer's first few words are this person."""
    return bool(pattern((name,), True).search(" ".join(quotable(entry).story.split()[:4])))
