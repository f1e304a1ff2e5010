"""A spell at its exact total: the words arranged, its effect, its name, and the goal set."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import Decision, Option, Refusal
from companion.rules.grimoire.cast.goal import is_served_by
from companion.rules.grimoire.endings import end_game
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.spell import EMBLEMS, FREE, PICTURE, Spell, folded_word
from companion.rules.grimoire.spells.open_spells import close
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import LINE_LIMIT, NAME_LIMIT, one_line

_TITLE = "A spell is complete"


def _completion(move: Move, step: Step) -> None:
    """If a spell is at its exact total, plan the steps that complete it."""
    spell = move.state.spell(step.spell)
    if spell.fate != "open" or spell.needs:
        return
    lens = move.state.wizard.values[cards.suit(spell.cards[-1])]
    move.revise(spell, lens=lens, kept=spell.words)
    text = f"The {cards.name(spell.face)} is complete, through the lens of {lens}."
    move.note("spell.exact", text, spell=spell.face, lens=lens)
    prefixes = move.pack.quick_start.prefixes
    if move.state.story:  # a third of them at a time, so that none is suggested twice running
        prefixes = prefixes[len(move.state.completed) % 3 :: 3] or prefixes
    prefix = move.choose(prefixes)
    arranging = [Step("spell.words", spell=spell.number)] if len(spell.words) > 1 else []
    is_for_trials = move.state.story and not move.state.would_win(spell)
    defining = ("spell.nature", "spell.limit") if is_for_trials else ()
    move.then(
        *arranging,
        Step("spell.effect", spell=spell.number),
        Step("spell.name", spell=spell.number, prefix=prefix),
        *(Step(do, spell=spell.number) for do in defining),
        Step("glyph.centre", spell=spell.number),
        Step("spell.close", spell=spell.number),
    )


def _words_decision(state: State, step: Step) -> Decision:
    spell = state.spell(step.spell)
    prompt = (
        f"Read the words through the lens of {spell.lens}. Keep them, reorder them, or drop some."
    )
    return Decision("spell.words", "text", prompt, " ".join(spell.words), title=_TITLE)


def _answer_words(move: Move, step: Step, answer: str) -> None:
    spell = move.state.spell(step.spell)
    line = one_line(answer, "The words", LINE_LIMIT)
    if line == " ".join(spell.words):
        return
    left, kept = list(spell.words), []
    for typed in move.pack.split_words(line) or (line,):
        alike = [word for word in left if folded_word(word) == folded_word(typed)]
        if not alike:
            raise Refusal(
                f"“{typed}” is not among the words left. Choose from: {' '.join(spell.words)}."
            )
        kept.append(typed if typed in alike else alike[0])
        left.remove(kept[-1])
    move.revise(spell, kept=tuple(kept))
    text = f"The words are arranged: “{' '.join(kept)}”."
    move.note("spell.arranged", text, spell=spell.face, words=kept)


def _effect_prompt(spell: Spell) -> str:
    return f"“{' '.join(spell.kept)}”, through the lens of {spell.lens}. What does the spell do?"


def _effect_decision(state: State, step: Step) -> Decision:
    prompt = _effect_prompt(state.spell(step.spell))
    return Decision("spell.effect", "text", prompt, "", title=_TITLE, prose=True)


def _answer_effect(move: Move, step: Step, answer: str) -> None:
    spell = move.state.spell(step.spell)
    heading = move.heading(_TITLE, cards.sign(spell.face))
    move.enter(
        GrimoireEntry(
            "spell", heading, prompt=_effect_prompt(spell), card=spell.face, spell=spell.number
        )
    )
    if move.state.story and is_served_by(move.state, answer):
        move.revise(spell, serves_goal=True)
    move.set(written=move.state.written or bool(answer.strip()))


def _name_decision(state: State, step: Step) -> Decision:
    word = max(state.spell(step.spell).kept, key=lambda word: (word.isalpha(), len(word)))
    default = f"{step.prefix} {word[0].upper()}{word[1:]}"[:NAME_LIMIT]
    return Decision("spell.name", "text", "What is the spell called?", default, title=_TITLE)


def _answer_name(move: Move, step: Step, answer: str) -> None:
    spell = move.revise(move.state.spell(step.spell), name=one_line(answer, "A spell's name"))
    move.tell("spell.named", spell=spell.face, name=spell.name)


def _centre_decision(state: State, step: Step) -> Decision:
    options = (
        Option(FREE, "Leave it free", note="for your own pen"),
        *(Option(emblem, label) for emblem, label in EMBLEMS.items()),
        Option(PICTURE, "A picture of your own"),
    )
    prompt = "What goes in the centre of the glyph?"
    return Decision("glyph.centre", "pick", prompt, FREE, options, title=_TITLE)


def _answer_centre(move: Move, step: Step, centre: str) -> None:
    if centre == PICTURE:
        move.then(replace(step, do="glyph.picture"))
    else:
        move.revise(move.state.spell(step.spell), centre=centre)


def _picture_decision(state: State, step: Step) -> Decision:
    prompt = "Which picture? Give the path of a PNG or JPEG file, or nothing to leave it free."
    return Decision("glyph.picture", "text", prompt, "", title=_TITLE, upload=True)


def _answer_picture(move: Move, step: Step, answer: str) -> None:
    if answer.strip():
        picture = one_line(answer, "The path", LINE_LIMIT)
        move.revise(move.state.spell(step.spell), centre=PICTURE, picture=picture)


def _close(move: Move, step: Step) -> None:
    """Put a completed spell in the goal set, and plan the win or the prompt on progress."""
    spell = replace(move.state.spell(step.spell), fate="complete")
    suit, goal = cards.suit(spell.face), move.state.goal
    to_win, wins = move.state.rules.faces_to_win, move.state.would_win(spell)
    of_suit = 1 + sum(cards.suit(face) == suit for face in goal)
    text = (
        f"The {cards.sign(spell.face)} joins the goal set: "
        f"{of_suit} of {to_win} in {cards.SUIT_NAMES[suit]}."
    )
    move.note("spell.completed", text, spell=spell.face, name=spell.name)
    close(move, spell)
    move.set(sketch=spell)
    move.enter(GrimoireEntry("naming", spell.name, card=spell.face, spell=spell.number))
    if wins:
        move.then(Step("win", spell=spell.number))
        if move.state.story:
            return  # its ending asks how this spell helped
    if not goal or of_suit > 1:
        move.tell("progress", "You are nearer to your goal.", spell=spell.face)
        heading = move.heading("Nearer the goal")
        move.then(Step("prompt", spell=spell.number, table="progress", heading=heading))
    elif spell.serves_goal:
        move.tell("progress.aside", "It is of another suit, and yet it bears on your goal.")
        heading = move.heading("By another road")
        move.then(
            Step("prompt", spell=spell.number, table="progress", when="aside", heading=heading)
        )


def _win(move: Move, step: Step) -> None:
    end_game(move, "win", spell=step.spell)


STEPS: Steps = {
    "completion": _completion,
    "spell.words": DecisionStep(_words_decision, _answer_words),
    "spell.effect": DecisionStep(_effect_decision, _answer_effect),
    "spell.name": DecisionStep(_name_decision, _answer_name),
    "glyph.centre": DecisionStep(_centre_decision, _answer_centre),
    "glyph.picture": DecisionStep(_picture_decision, _answer_picture),
    "spell.close": _close,
    "win": _win,
}
