"""Put the player's words and names into what the rules say: for the table, and for the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from companion.app.privacy.words_of_power import draws_on_a_journal
from companion.app.privacy.woven import Woven, WovenLore
from companion.app.quoting import quotations
from companion.app.quoting.own_words import OwnWords
from companion.app.quoting.quotations import Echo
from companion.journal.entries.entry import Entry
from companion.rules.engine.protocol import Decision, EntryHead, Event, Reminder
from companion.rules.games import AnyState
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack

if TYPE_CHECKING:
    from companion.app.privacy.public_game import PublicGame

_NAMING_LORE = ("lore.", "read.back", "chose", "working.")  # the types of event that may
_OFFERING_LORE = ("slot.who", "lore.condition", "working.")  # the decisions that may name any


class Sources(Protocol):
    """What a game gives, each part only when it is asked for."""

    noticed: dict[str, str]

    @property
    def public(self) -> "PublicGame": ...

    @property
    def was_amended(self) -> bool: ...

    @property
    def pack(self) -> Pack: ...

    def ancestors_entries(self) -> list[Entry]: ...


@dataclass(frozen=True)
class ShownDecision:
    decision: Decision
    prompt_on_page: str
    echo: Echo | None
    read: "PublicGame | None"  # what it was made from, if it depends on the pages


def show(decision: Decision, state: AnyState, game: Sources) -> ShownDecision:
    """A decision with the player's words and the known names in it, and its prompt for the page."""
    read: list[PublicGame] = []

    def public() -> "PublicGame":
        """The pages are read only if this is called, and `read` then tells that they were."""
        if not read:
            read.append(game.public)
        return read[0]

    def entries() -> list[Entry]:
        return public().entries.public

    own_words, echo = OwnWords(state, entries), None
    if isinstance(state, State) and _may_have_other_names(state, game):
        lore = _under_every_name(
            state.lore if decision.id.startswith(_OFFERING_LORE) else _in_prompt(state), public()
        )
        decision = _with_known_names(decision, lore, public())
    if isinstance(state, State) and decision.id == "entry":
        echo = quotations.echo(state, game.pack, entries)
    if isinstance(state, State) and state.leaf and draws_on_a_journal(state):
        public()  # the words that it suggests may be hidden while it waits
    prompt = own_words.prompt(decision.prompt)
    decision = replace(own_words.options(decision), prompt=prompt.shown)
    if isinstance(state, State) and state.story:
        from companion.app.lore.reminders import with_recalls

        known = list(filter(None, map(public().lore.shown, _in_prompt(state))))
        ancestors = game.ancestors_entries
        decision = with_recalls(decision, state, known, entries(), ancestors, game.noticed)
    on_page = prompt.on_page
    if echo:
        coda = own_words.prompt("", echo)
        # A classic game's coda is a scene around the words, and a location's only a lead.
        words = echo.quotation.text if isinstance(state, State) and state.story else ""
        line = coda.shown.removeprefix("\n\n")
        decision = decision.with_reminders(Reminder(line, "An echo", words, is_echo=True))
        on_page += f"\n\n{coda.on_page}"
    return ShownDecision(decision, on_page, echo, read[0] if read else None)


def shown_events(events: Sequence[Event], state: AnyState, game: Sources) -> list[Event]:
    """The events with the player's words filled in, and lore called by its known names."""
    events = OwnWords(state, lambda: game.public.entries.public).events(events)
    if not (isinstance(state, State) and _has_taken_names(state)):
        return list(events)
    public = game.public

    def known(event: Event) -> Event:
        lore = _under_every_name(state.lore if event.type.startswith(_NAMING_LORE) else (), public)
        lore = [each for each in lore if not _is_public_alias(each, public)]
        text, data = public.lines.with_known_lore(event.text, lore), dict(event.data)
        if isinstance(name := data.get("name"), str):
            data["name"] = public.lines.with_known_lore(name, lore)
        return replace(event, text=text, data=data)

    return [known(event) if event.text or "name" in event.data else event for event in events]


def for_page(
    entry: EntryHead, before: AnyState, after: AnyState, game: Sources, echo: Echo | None
) -> EntryHead:
    """An entry as the page will hold it: with links where it quotes the player.

    Its `about` gains the record of all that it takes from them.
    """
    lore: list[WovenLore] = []
    if (
        isinstance(before, State)
        and isinstance(after, State)
        and _may_have_other_names(after, game)
    ):
        public = game.public
        lost = (each for each in after.lore if each.condition)
        lore = _under_every_name(lost if entry.kind == "record" else _in_prompt(before), public)
        heading, prompt, *notes = (
            public.lines.in_play(text, lore) for text in (entry.heading, entry.prompt, *entry.notes)
        )
        entry = replace(entry, heading=heading, prompt=prompt, notes=tuple(notes))
        lore = _as_written(lore, " ".join((heading, prompt, *notes)), public)
    echo = echo if entry.prompt else None
    woven = OwnWords(before, lambda: game.public.entries.public).prompt(entry.prompt, echo)
    about = Woven(tuple(lore), woven.unquoted).about() | ({"echo": echo.mark} if echo else {})
    return replace(entry, prompt=woven.on_page, about={**entry.about, **about})


def _may_have_other_names(state: State, game: Sources) -> bool:
    """Whether a name that the rules use may be known by another. If not, no page need be read."""
    return _has_taken_names(state) or game.was_amended


def _has_taken_names(state: State) -> bool:
    """Whether the game has any name that may have been taken from an entry."""
    return any(each.is_lore or each.origin != "cast" for each in state.entities.values())


def _in_prompt(state: State) -> list[Entity]:
    """The lore that the prompt on the table names."""
    if not (asking := state.asking):
        return []
    recalled = (each.id for each in asking.recalls if each.kind == "lore")
    ids = dict.fromkeys((*asking.roles.values(), *recalled))
    return [state.entities[id] for id in ids if id in state.entities]


def _under_every_name(lore: Iterable[Entity], public: "PublicGame") -> list[WovenLore]:
    """Some lore under every name that the rules may have given it; and any that is in the cast."""
    forms = ((each, replace(each, name=name)) for each in lore for name in each.names)
    written = [WovenLore(each, n) for each, form in forms for n in {form.name, form.addressed}]
    return [*written, *public.cast_from_lore]


def _is_public_alias(woven: WovenLore, public: "PublicGame") -> bool:
    now = public.lore.present(woven.lore)
    known = public.lore.shown(now) if woven.written in now.aliases else None
    return known is not None and woven.written in known.aliases


def _as_written(lore: Iterable[WovenLore], text: str, public: "PublicGame") -> list[WovenLore]:
    """Those of some lore that a text names, as it names them."""
    found = {}
    for each in (public.lore.present(woven.lore) for woven in lore):
        known = public.lore.shown(each)
        for name in (known.addressed, known.name) if known else ():
            if name.casefold() in text.casefold():
                found[name] = public.lore.recorded(WovenLore(each, name))
    return list(found.values())


def _with_known_names(decision: Decision, lore: list[WovenLore], public: "PublicGame") -> Decision:
    def shown(text: str) -> str:
        return public.lines.in_play(text, lore)

    options = (option.with_names(shown) for option in decision.options)
    return replace(
        decision,
        title=shown(decision.title),
        prompt=shown(decision.prompt),
        note=shown(decision.note),
        felt_note=decision.felt_note and shown(decision.felt_note),
        options=tuple(options),
    )
