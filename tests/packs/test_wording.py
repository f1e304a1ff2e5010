"""Templates: what they print, and what they may not do."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.content.packs.templating import BadTemplate, render
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard

ALL_FORMS = "{{ foe.they }} {{ foe.them }} {{ foe.their }} {{ foe.theirs }} {{ foe.themself }}"


def facts(foe=None):
    return Facts(Wizard("Ash", "she/her", "to fly.", {}), "Duty", foe=foe)


@pytest.mark.parametrize(
    ("pronouns", "forms"),
    [
        ("She/Her", "she her her hers herself is"),
        ("he", "he him his his himself is"),
        ("he/they", "he him his his himself is"),
        ("he/him/they/them", "he him his his himself is"),
        ("she or they", "she her her hers herself is"),
        ("she/her (mostly)", "she her her hers herself is"),
        ("they/them/theirs", "they them their theirs themself are"),
        ("any pronouns", "they them their theirs themself are"),
        ("ve/ver", "ve ver vis vis verself is"),
        ("xe/xem/xir", "xe xem xir xirs xemself is"),
        ("ze/zir", "ze zir zir zirs zirself is"),
        ("e, em, eir, eirs, eirself", "e em eir eirs eirself is"),
    ],
)
def test_pronouns(pronouns, forms):
    text = ALL_FORMS + " {{ foe.verb('is', 'are') }}"
    assert render(text, facts(Person("Corvin", pronouns))) == forms


def test_a_stand_in_fills_an_empty_slot_and_can_be_reworded():
    assert render("{{ foe }} waves at {{ foe }}.", facts()) == "An old rival waves at an old rival."
    text = "{% if foe %}{{ foe }}{% else %}Un rival{% endif %}"
    assert [render(text, facts(foe)) for foe in (None, Person("Corvin"))] == ["Un rival", "Corvin"]


def test_a_players_text_is_never_a_template():
    assert render("{{ foe }}", facts(Person("{{ goal }} {% if"))) == "{{ goal }} {% if"


@pytest.mark.parametrize(
    "text",
    [
        "{% for a in goal %}a{% endfor %}",
        "{{ 'a' * 10000000000 }}",
        "{{ 9 ** 999999999 }}",
        "{{ '%9999999999d' is odd }}",
        "{{ goal|center(9999999999) }}",
        "{{ goal.zfill(9999999999) }}",
        "{% macro a() %}{{ a() }}{% endmacro %}",
        "{% set a = goal %}",
        "{% include 'pack.toml' %}",
        "{{ foe.__class__ }}",
        "{{ foe['they'] }}",
        "{{ foe.verb }}",
        "{{ foe.verb('is') }}",
        "{{ goal.upper }}",
        "{{ self }}",
        pytest.param("{{ " + "(" * 1900 + "goal" + ")" * 1900 + " }}", id="brackets"),
        pytest.param("{% if goal %}" * 150 + "{% endif %}" * 150, id="ifs"),
        pytest.param("{{ goal" + "|trim" * 700 + " }}", id="filters"),
    ],
)
def test_what_could_run_away_or_reach_out_is_stopped(text):
    with pytest.raises(BadTemplate):
        render(text, facts())


PARTS = "foe goal word 0 'a' [] . they verb ( ) , | first length default ~ < in is not if else"


@given(st.lists(st.sampled_from(PARTS.split()), max_size=6))
def test_any_template_gives_text_or_a_cause(parts):
    try:
        assert render("{{ " + " ".join(parts) + " }}?", facts()).endswith("?")
    except BadTemplate as error:
        assert str(error)
