"""The Python names that the manual of a release showed, against this version."""

import inspect
import json
import re
from pathlib import Path

import pytest

import companion

RELEASED = json.loads((Path(__file__).parent / "2" / "api.json").read_bytes())["companion"]
# The members that the release's manual named. Its other members were never promised.
PROMISED = {
    "Library": """__init__ games open new_game new_bluff new_duel locations oracle search repair
        books packs settings change_setting""",
    "Session": """snapshot answer attach undo pass_prompt turn_page write entries details correct
        lore change_lore scene_with write_scene oracle recap export muse""",
}


def takes(function, old):
    """Whether each call that fitted the old parameters still fits."""
    now = list(inspect.signature(function).parameters.values())
    positional = [each.name for each in now if each.kind is not each.KEYWORD_ONLY]
    in_order = [name for name in old if name in positional]
    return (
        set(old) <= {each.name for each in now}
        and positional[: len(in_order)] == in_order
        and all(each.default is not each.empty for each in now if each.name not in old)
    )


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_name_is_there_and_takes_what_it_took(name):
    thing, was = getattr(companion, name), RELEASED[name]
    members = (
        PROMISED[name].split() if name in PROMISED else was.keys() - {"marked_texts", "note_parts"}
    )
    for member in members:
        assert hasattr(thing, member), member
        assert not was[member] or takes(getattr(thing, member), was[member]), member


def test_the_manual_still_names_what_was_promised():
    manual = (Path(__file__).parents[2] / "docs/reference/python.md").read_text(encoding="utf-8")
    promised = set(" ".join(PROMISED.values()).split()) - {"__init__"}
    assert promised - set(re.findall(r"`(\w+)", manual)) == set()
