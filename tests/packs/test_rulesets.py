"""Rulesets: ours, and a player's own file."""

from dataclasses import replace

import pytest

from companion.content.packs.rulesets import load_ruleset
from tests.support import grimoire


@pytest.mark.parametrize("typed", ["long-study", "Long Study", "long_study"])
def test_a_name_in_any_spelling(typed):
    assert load_ruleset(typed).name == "long-study"


def test_a_file_holds_only_what_differs_from_its_base(tmp_path):
    file = tmp_path / "book.toml"
    file.write_bytes('base = "Harsh"\r\ncoin = 7\r\n'.encode("utf-8-sig"))
    expected = replace(load_ruleset("harsh"), name="book", description="", coin=7)
    assert load_ruleset(str(file)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("coins = 3", "Did you mean `coin`?"),
        ('bsae = "harsh"', "Did you mean `base`?"),
        ('base = "hrash"', "Did you mean `harsh`?"),
        ("last_omen = 0", "from 1 to 99"),
        ('coin = "many"', "`coin` is not right"),
        ("coin = true", "whole number"),
        ("coin 3", "not valid TOML"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    for command in (("simulate", "--rules"), ("packs", "check")):
        told = grimoire(*command, "mine.toml")
        assert told.code == 1
        assert "mine.toml" in told.err
        assert cause in told.err


def test_an_unknown_name():
    assert "Did you mean `gentle`?" in grimoire("simulate", "--rules", "gentel").err
