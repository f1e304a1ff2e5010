"""Random play, for any game on the protocol."""

import json
import random

import pytest

from companion.app.saves.states import dump_event, dump_state, load_state
from companion.rules import games
from companion.rules.engine.protocol import Refusal

PROSE = "A sentence that only the page may hold."


def random_answer(state, decision, luck):
    """Any legal answer but retiring, which would make every game short."""
    if decision.kind == "pick":
        return luck.choice([o.id for o in decision.options if o.enabled and o.id != "retire"])
    return luck.choice(["", PROSE]) if decision.prose else decision.default


def play_at_random(state, pack, seed, *, check=None, hide=None, answer=random_answer, limit=5000):
    """Play to the end, holding the protocol's promises at every decision. Gives the last state.

    `check(before, events, after)` asserts what is true of one game alone. `hide(state, luck)`
    gives a state that differs only in what is hidden from the one who is to decide.
    """
    luck = random.Random(seed)
    for step in range(limit):
        decision = games.pending(state)
        if decision is None:
            with pytest.raises(Refusal):
                games.apply(state, "anything", pack)
            return state
        _check_decision(state, decision, pack)
        if hide:
            twin = hide(state, luck)
            assert games.view(twin) == games.view(state)
            assert games.pending(twin) == decision

        stored = json.dumps(dump_state(state))
        loaded = load_state(json.loads(stored))
        assert loaded == state
        assert PROSE not in stored

        reply = answer(state, decision, luck)
        after, events = games.apply(state, reply, pack)
        assert loaded == state, "apply changed the state that it was given"
        assert PROSE not in json.dumps([dump_event(event) for event in events])
        asked = [event for event in events if event.entry and event.entry.prompt]
        skipped = decision.optional and not reply and not asked
        assert len(asked) == decision.prose or skipped, "prose has exactly one entry to go under"
        if step % 5 == 0:
            assert games.apply(loaded, reply, pack) == (after, events)
        if check:
            check(state, events, after)
        state = after
    raise AssertionError(f"the game had not ended after {limit} answers")


def _check_decision(state, decision, pack):
    assert decision.prompt
    if decision.kind != "card":
        assert games.apply(state, decision.default, pack)[0] != state
    if decision.kind == "pick":
        assert len({option.id for option in decision.options}) == len(decision.options)
        disabled = [option for option in decision.options if not option.enabled]
        assert all(option.note for option in disabled), "a disabled option says why"
        for wrong in ["no such answer", *(option.id for option in disabled[:1])]:
            with pytest.raises(Refusal):
                games.apply(state, wrong, pack)
