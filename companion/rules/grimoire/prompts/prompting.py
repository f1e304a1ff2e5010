"""Prompts: which one is asked, the choice it offers, and what follows from answering it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import FACES, RED, SUITS, Card
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast.meetings_and_partings import lose_person
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.move import COUNTERS, Move, Steps, without
from companion.rules.grimoire.prompts import default_choices
from companion.rules.grimoire.prompts.costs import at_limit, cost_of, slot_lost
from companion.rules.grimoire.state import Asking, State
from companion.rules.grimoire.step import Step
from companion.rules.packs.consequence import Consequence, Prompt
from companion.rules.packs.pack import Facts, Pack

BLACK = SUITS[2:]
LAST_STOP = "This is the last stop: say where you end up, and what there helps with the spell."
LAST_STOP_IN_VAIN = "This is the last stop: say where you end up, and why it is not enough."

OPTIONAL = ("discover", "perform", "heal", "farewell", "first-words")


def unasked(move: Move, table: str, key: str) -> list[Prompt]:
    asked = move.state.asked
    return [prompt for prompt in move.pack.prompts(table, key) if prompt.id not in asked]


def ask(move: Move, step: Step) -> None:
    """Take a prompt from `step.table` and put it to the player under the heading `step.heading`.

    It is one for `step.card`, or else for the occasion `step.when`. A card's prompts are asked
    once each, so the caller sees first that one is left; other tables start over when used up.
    """
    key = step.card or step.when
    left = unasked(move, step.table, key)
    pool = left or list(move.pack.prompts(step.table, key))
    if step.card in FACES:
        prompt = pool[0]  # a face's prompts are a serial, which starts at its beginning
    else:
        prompt = move.choose([p for p in pool if not move.pack.familiar(p)] or pool)
    if left:
        move.set(asked=(*move.state.asked, prompt.id))
    if step.card and len(left) == 1:
        move.set(spent=(*move.state.spent, f"{step.table}:{step.card}"))

    friend, foe, facts = facts_for(move, step)
    asking = Asking(
        id=prompt.id,
        table=step.table,
        heading=step.heading,
        text=move.pack.render(prompt.text, facts),
        card=step.card,
        spell=step.spell,
        consequences=tuple(_as_things_stand(move, c, step, facts) for c in prompt.consequences),
        friend=friend,
        foe=foe,
        optional=step.table in OPTIONAL,
        stranger=prompt.stranger,
        duel=prompt.duel,
        themes=prompt.themes,
    )
    move.set(asking=asking)
    move.then(*answering_steps(asking))
    pass_if_veiled(move)


def is_veiled(state: State, pack: Pack) -> bool:
    """Whether the prompt on the table has a theme that the player has asked not to see."""
    asking = state.asking
    if asking is None or asking.neutral:
        return False
    return pack.veiled(Prompt(asking.id, asking.text, themes=asking.themes))


def pass_if_veiled(move: Move) -> None:
    if is_veiled(move.state, move.pack):
        make_neutral(move)


def answering_steps(asking: Asking) -> tuple[Step, ...]:
    """The choice that a prompt offers, if it does, and then the writing."""
    has_choice = len(asking.consequences) > 1
    return (Step("consequence"), Step("entry")) if has_choice else (Step("entry"),)


def make_neutral(move: Move) -> None:
    """Put a neutral prompt in the place of the one being asked. Its costs stand, bare."""
    state, asking = move.state, _asking(move.state)
    chance = Chance(f"{state.seed}:neutral:{state.turn}:{asking.id}")
    neutral = chance.choice(move.pack.prompts("neutral"))
    facts = Facts(state.wizard, state.wizard.values[chance.choice(SUITS)])
    bare = tuple(replace(consequence, label="", then="") for consequence in asking.consequences)
    text = move.pack.render(neutral.text, facts)
    asking = replace(asking, text=text, consequences=bare, neutral=True, stranger=False, duel=False)
    gives = asking.gives if asking.table == "discover" else ""
    move.set(asking=replace(asking, gives=gives, ask="", recalls=(), arrives=False, named=()))
    if state.story:
        _leave_the_story_alone(move)


def _leave_the_story_alone(move: Move) -> None:
    """[House] A prompt that is passed settles no fact, and nothing later builds on it."""
    story, asking = move.story, _asking(move.state)

    def bare(each: Consequence) -> Consequence:
        return replace(
            each, takes="", restores="", becomes=(), marks="", sets=(), closes="", turns=False
        )

    move.set(
        asking=replace(
            asking,
            consequences=tuple(dict.fromkeys(map(bare, asking.consequences))),
            ways=tuple(map(bare, asking.ways)),
        )
    )
    if len(_asking(move.state).consequences) == 1 and move.state.agenda[0].do == "consequence":
        move.set(agenda=move.state.agenda[1:])
    person = move.state.slots.get(asking.suit) if asking.table == "arcs" else None
    arcs = tuple(
        replace(arc, set_aside=True)
        if person and arc.person == person.id and not arc.outcome
        else arc
        for arc in story.arcs
    )
    move.set_story(passed=(*story.passed, asking.id), arcs=arcs)


def stops_ahead(state: State) -> list[Step]:
    """The stops that a Quest has still to make."""
    return [step for step in state.agenda if step.do == "stop"]


def _slot_meant(move: Move, suits: tuple[str, ...], met: str) -> str:
    """Of some suits, the one that was met; or else any whose person is here; or nothing."""
    if met in suits:
        return met
    present = move.surely_present()
    filled = [suit for suit in suits if suit in present]
    return move.choose(filled) if filled else ""


def facts_for(move: Move, step: Step) -> tuple[str, str, Facts]:
    """The suits of the friend and the foe whom a prompt means, and all that it may mention."""
    friend, foe = _slot_meant(move, RED, step.suit), _slot_meant(move, BLACK, step.suit)
    state = move.state
    suit = cards.suit(step.card) if step.card else step.suit or move.choose(SUITS)
    at_hand = (state.spell(step.spell),) if step.spell else state.spells
    words = sorted((word for spell in at_hand for word in spell.words), key=len)[-2:]
    names = [spell.name for spell in state.castable]
    if step.spell and at_hand[0].name:
        names = [at_hand[0].name]
    return (
        friend,
        foe,
        Facts(
            wizard=state.wizard,
            value=state.wizard.values[suit],
            friend=state.slots.get(friend),
            foe=step.person or state.slots.get(foe),
            word=move.choose(words) if words else "",
            spell=move.choose(names) if names else "",
            ancestor=state.ancestor,
        ),
    )


def _as_things_stand(move: Move, consequence: Consequence, step: Step, facts: Facts) -> Consequence:
    """A consequence with its label filled in, and without the parts that cannot happen."""
    quest, lose = consequence.quest, consequence.lose
    if quest and step.table != "quest":
        quest = ""
    if quest == "longer" and not unasked(move, "quest", move.state.spell(step.spell).face):
        quest = ""
    if quest == "shorter" and not stops_ahead(move.state):
        quest = ""
    if lose and not (facts.friend if lose == "friend" else facts.foe):
        lose = ""
    label = move.pack.render(consequence.label, facts) if consequence.label else ""
    return replace(consequence, label=label, quest=quest, lose=lose)


def _asking(state: State) -> Asking:
    assert state.asking is not None
    return state.asking


def consequence_decision(state: State, step: Step) -> Decision:
    asking = _asking(state)
    options = []
    for number, consequence in enumerate(asking.consequences, 1):
        cost = cost_of(state, asking, consequence)
        label = consequence.label or opening(cost.felt or "no cost")
        terms = [cost] if consequence.label or cost.at_limit else []
        option = Option.with_terms(str(number), label, *terms, warning=cost.at_limit)
        if state.coin + consequence.coin < 0 and not state.story:
            option = option.barred(f"{cost.listed}: you have {state.coin}")
        options.append(option)
    possible = (option.id for option in options if option.enabled)
    default = min(
        possible, key=lambda id: default_choices.harm(state, asking.consequences[int(id) - 1])
    )
    return Decision(
        "consequence",
        "pick",
        asking.text,
        default,
        tuple(options),
        title=asking.heading,
        passable=not asking.neutral,
    )


def answer_consequence(move: Move, step: Step, answer: str) -> None:
    asking = _asking(move.state)
    move.set(asking=replace(asking, consequences=(asking.consequences[int(answer) - 1],)))


def _is_last_stop(state: State, asking: Asking) -> bool:
    change = asking.consequences[0].quest if asking.consequences else ""
    ahead: list[Card] = [step.card for step in stops_ahead(state)]
    ahead = ahead[1:] if change == "shorter" else ahead
    return change != "longer" and all(state.is_spent("quest", card) for card in ahead)


def _as_sentence(label: str) -> str:
    words, quote = label.removesuffix("”"), "”" if label.endswith("”") else ""
    return label if words.endswith((".", "?", "!")) else f"{words}.{quote}"


def _spells_cast(state: State, consequence: Consequence) -> str:
    numbers = filter(None, (consequence.casts, consequence.casts_too))
    return " and ".join(state.spell(number).name for number in numbers)


def _prompt_text(state: State, asking: Asking) -> str:
    """The prompt as it is asked, with what follows from the choice that was made."""
    text = asking.text
    for each in asking.consequences:
        chosen = f"You cast {_spells_cast(state, each)}" if each.casts else each.label
        if each.then:
            text += f"\n\n{_as_sentence(chosen)} {each.then}" if chosen else f" {each.then}"
    last = asking.table == "quest" and _is_last_stop(state, asking) and not asking.arrives
    in_vain = asking.occasion is not None and asking.occasion.fruitless
    return f"{text}\n\n{LAST_STOP_IN_VAIN if in_vain else LAST_STOP}" if last else text


def entry_decision(state: State, step: Step) -> Decision:
    asking = _asking(state)
    note, felt_note = "", None
    for consequence in asking.consequences:
        label = "" if consequence.then else consequence.label  # which the prompt now holds
        cost = cost_of(state, asking, consequence)
        note = ": ".join(filter(None, (label, ", ".join(cost.effects))))
        felt_note = ": ".join(filter(None, (label, cost.felt))) if cost.in_vain else None
    return Decision(
        "entry",
        "text",
        _prompt_text(state, asking),
        "",
        title=asking.heading,
        note=note,
        felt_note=felt_note,
        prose=True,
        optional=asking.optional,
        passable=not asking.neutral,
        at_limit=any(at_limit(state, each) for each in asking.consequences),
    )


def answer_entry(
    move: Move,
    step: Step,
    answer: str,
    also: Callable[[Move, Asking], Mapping[str, str | int]] = lambda move, asking: {},
) -> None:
    """Apply a prompt's consequence, and make its entry.

    [House] A consequence applies when its prompt is answered or left for later. `also` does what
    more follows from the prompt, and gives what the log should keep of it.
    """
    asking = _asking(move.state)
    text = _prompt_text(move.state, asking)
    for consequence in asking.consequences:
        _apply_consequence(move, asking, consequence)
    about = also(move, asking)
    move.enter(
        GrimoireEntry(
            asking.table,
            asking.heading,
            prompt=text,
            card=asking.card,
            spell=asking.spell,
            optional=asking.optional,
            about=about,
        )
    )
    move.set(asking=None, written=move.state.written or bool(answer.strip()))
    if asking.duel:
        move.then(Step("duel.offered", suit=asking.foe))
    if asking.stranger:
        move.then(Step("stranger"))


def _apply_consequence(move: Move, asking: Asking, consequence: Consequence) -> None:
    if consequence.casts:
        name = _spells_cast(move.state, consequence)
        move.note("spell.cast", f"You cast {name}.", spell=move.state.spell(consequence.casts).face)
    elif consequence.label:
        say = move.tell if consequence.then else move.note
        say("chose", f"You choose: {consequence.label.rstrip('.')}.")
    for counter in COUNTERS:
        move.count(counter, getattr(consequence, counter))
    if consequence.lose:
        lose_person(move, slot_lost(asking, consequence))
    if consequence.quest == "longer":
        move.note("quest.longer", "The Quest grows longer by one stop.")
        move.then(Step("stop", move.state.spell(asking.spell).face, asking.spell))
    elif consequence.quest == "shorter":
        skipped = stops_ahead(move.state)[0]
        move.set(agenda=without(move.state.agenda, skipped))
        text = f"The Quest passes by the {cards.sign(skipped.card)}."
        move.note("quest.shorter", text, card=skipped.card)


STEPS: Steps = {
    "prompt": ask,
    "consequence": DecisionStep(consequence_decision, answer_consequence),
    "entry": DecisionStep(entry_decision, answer_entry),
}
