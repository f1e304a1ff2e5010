"""Whatever a player does, and in whatever order, what they have hidden is in no output.

For a long run: PRIVACY_SEEDS=0:1000 python -m pytest tests/privacy/test_property.py
"""

import os
import re

import pytest

from companion import Library
from tests.privacy.outputs import OUTPUTS, SLOW_OUTPUTS, Game, markdown_book
from tests.privacy.writer import NAME, Writer

SEEDS = range(*map(int, os.environ.get("PRIVACY_SEEDS", "0:4").split(":")))
ROUNDS, STEPS = 3, 15


def names_in(text):
    return {name.title() for name in re.findall(NAME, text, re.IGNORECASE)}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_hidden_anywhere_is_in_no_output(seed, mock):
    writer = Writer(seed)
    for done in range(1, ROUNDS + 1):
        for _ in range(STEPS):
            writer.step()
        slow = SLOW_OUTPUTS if done == ROUNDS and seed % 8 == 3 else []
        for session in (*map(Library().open, writer.games[:-1]), writer.session):
            game = Game(session, mock.requests)
            texts = {read: read(game) for read in OUTPUTS + slow}
            for read, text in texts.items():
                for name in names_in(text) & writer.secrets:
                    leaks = re.findall(f"(?is).{{0,150}}{name}.{{0,80}}", text)
                    steps = "\n".join(each for each in writer.steps if name in each)
                    pytest.fail(f"{read.__name__} gives {name} away: {leaks}\n{steps}", False)
            kept = (entry.prose for entry in session.entries() if not entry.undone)
            lost = names_in(" ".join(kept)) - writer.secrets - names_in(texts[markdown_book])
            assert not lost or session.omissions(), "public text is left out, and nothing says so"
        assert Library().open(writer.session.id).entries() == writer.session.entries()
