"""Reading the answer to a pick, for all three games."""

from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision, Option, Refusal


def picked(decision: Decision, answer: str) -> Option:
    """The enabled option that an answer names: by its id, its label, or a card in any spelling."""
    option = next((o for o in decision.options if o.id == answer), None)
    if option is None:
        typed = {" ".join(answer.split()).casefold(), (cards.parse(answer) or "?").casefold()}
        named = (o for o in decision.options if typed & {o.id.casefold(), o.label.casefold()})
        option = next(named, None)
    if option is None:
        choices = ", ".join(o.id for o in decision.options if o.enabled)
        raise Refusal(f"{answer[:40]!r} is not one of the choices. Answer with one of: {choices}.")
    if not option.enabled:
        raise Refusal(f"{option.label} is not possible: {option.note}. Choose something else.")
    return option
