"""Find the player's own world of a game, and strike the prompt on the table out of it."""

from companion.app.session import Session
from companion.app.story import worlds
from companion.app.story.worlds import World
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire.state import State


def of_game(session: Session) -> World | None:
    story = session.state.story if isinstance(session.state, State) else None
    return worlds.of_setting(story.setting) if story else None


def strikable(session: Session) -> str:
    """The id of the prompt on the table, if it is one that can be struck out of a world."""
    asking = session.state.asking if isinstance(session.state, State) else None
    return asking.id if asking and not asking.neutral and ":" in asking.id else ""


def strike_from_game(session: Session, *, head: str | None = None) -> list[Event]:
    """Pass the prompt on the table, and strike it out of the game's world."""
    world, prompt = of_game(session), strikable(session)
    if not (world and prompt):
        raise Refusal("There is no prompt of a world of your own to strike out just now.")
    events = session.pass_prompt(head=head)
    worlds.strike(world.id, prompt.removeprefix(f"{world.id}:"))
    return events
