"""The bundled prompts as a player meets them: whole, grammatical, short, and each its own."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from companion.base.settings import THEMES
from companion.content.packs.pack_files import CARD_TABLES, TABLES, PackFolder
from companion.content.packs.templating import render
from companion.rules.engine.cards import RED, suit
from companion.rules.engine.protocol import QUOTE
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard

PACK = {name: PackFolder.open().table(name) for name in TABLES}
ROWS = [(name, key, p) for name in PACK for key, prompts in PACK[name].items() for p in prompts]
PROMPTS = [prompt for _, _, prompt in ROWS]
TEMPLATES = [
    (prompt.id, text)
    for prompt in PROMPTS
    for text in (prompt.text, *(option.label for option in prompt.consequences))
    if text
]
PRONOUNS = ("he/him", "she/her", "they/them", "ve/ver")


def facts(pronouns="they/them", *, cast=True, magic=True):
    return Facts(
        wizard=Wizard("Ash", pronouns, "to topple the regime of Athanasia", {}),
        value="Friendships",
        friend=Person("Pell", pronouns) if cast else None,
        foe=Person("Corvin", pronouns) if cast else None,
        word="lantern" if magic else "",
        spell="Invocation of Small Rain" if magic else "",
        ancestor="Osric",
    )


SITUATIONS = {
    **{pronouns: facts(pronouns) for pronouns in PRONOUNS},
    "a group": replace(facts(), friend=Person("the Pells"), foe=Person("the Bailiffs")),
    "empty slots": facts(cast=False),
    "no word or spell": facts(magic=False),
    "nothing at all": facts(cast=False, magic=False),
}
in_every_situation = pytest.mark.parametrize("situation", SITUATIONS.values(), ids=SITUATIONS)


def words(text):
    """A prompt's own words. Each fact stands as one word, so that sharing it is no repeat."""
    terse = replace(facts(), wizard=Wizard("Ash", "they/them", "goal", {}), spell="spell")
    return re.findall(r"[a-z']+", render(text, terse).lower())


# Rendering

BLEMISH = re.compile(
    r"[{}]|\bNone\b|“”|\(\)|  | [,.?:;]|^[a-z\s]|[.?] [a-z]"  # a hole, or a lost capital
    r"|(Pells|Bailiffs)'s"
    r"|\b(?i:they) (is|was|has|does)\b|\b(?i:is|was|has|does) they\b"
    r"|\b(?i:he|she|ve) (are|were)\b|\b(?i:are|were|do|have) (he|she|ve)\b"
    r"|(?i:an old (?P<role>friend|rival).*an old (?P=role))"  # the stand-in, introduced twice
)


@in_every_situation
def test_every_prompt_and_label_renders_cleanly(situation):
    filled = [(name, render(text, situation)) for name, text in TEMPLATES]
    assert [(name, text) for name, text in filled if BLEMISH.search(text)] == []


@pytest.mark.parametrize(
    ("text", "situation"),
    [
        ("You say “{{ word }}” twice.", "no word or spell"),
        ("{{ spell }} goes off.", "no word or spell"),
        ("Where is {{ friend.they }}?", "they/them"),
        ("Where are {{ friend.they }}?", "ve/ver"),
        ("It rains. {{ foe.they }} left.", "she/her"),
        ("You see {{ foe }}, and {{ foe }} sees you.", "empty slots"),
    ],
)
def test_a_planted_blemish_is_seen(text, situation):
    assert BLEMISH.search(render(text, SITUATIONS[situation]))


# Agreement. A pronoun subject takes `verb`, unless its verb is the same for every pronoun.

SAME_FOR_ALL = {"will", "did", "had", "would", "could", "accepted", "kept"}
SUBJECT = re.compile(
    r"(?P<before>\{\{ \w+\.verb\([^)]*\) \}\}|\w+)? ?\{\{ (?P<who>\w+)\.they(\|capitalize)? \}\}"
    r"(?: just)? ?(?P<after>\{\{ \w+\.verb|\w+)?"
)
VERB = re.compile(r"\.verb\('(\w+)', '(\w+)'\)")
BARE_VERB = re.compile(
    r"(?<!meant for )\{\{ (?:friend|foe) \}\}(?:, who)? (?:still )?(?!as )\w+s\b"
    r"|\b(?:is|does|has|says) \{\{ (?:friend|foe) \}\}(?!')"
)
IRREGULAR = {("is", "are"), ("was", "were"), ("has", "have")}


def agreement_slips(text):
    slips = [
        match[0]
        for match in SUBJECT.finditer(text)
        if not any(
            beside in SAME_FOR_ALL or beside.startswith("{{ " + match["who"] + ".verb")
            for beside in (match["before"] or "", match["after"] or "")
        )
    ]
    slips += [
        f"{one}/{many}"
        for one, many in VERB.findall(text)
        if (one, many) not in IRREGULAR and one not in (many + "s", many + "es")
    ]
    # A name takes `does`, since it may be a group's. A value may be singular or plural.
    slips += re.findall(r"\{\{ (?:friend|foe|wizard) \}\} \{\{ \w+\.verb", text)
    slips += re.findall(r"\.one \}\} \{\{ \w+\.does", text) + BARE_VERB.findall(text)
    return slips + re.findall(r"\{\{ value \}\} (?:are|were|have|\w+s)\b", text)


def test_every_verb_agrees_with_any_pronoun():
    assert [(name, slip) for name, text in TEMPLATES for slip in agreement_slips(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "{{ friend.they|capitalize }} keeps bees.",
        "Then {{ friend.they }} keep bees.",
        "Why does {{ foe.they }} wait?",
        "{{ foe.they }} {{ friend.verb('keeps', 'keep') }} bees.",
        "{{ foe.they }} {{ foe.verb('keep', 'keeps') }} bees.",
        "{{ foe }} {{ foe.verb('keeps', 'keep') }} bees.",
        "{{ value }} costs you dear.",
        "{{ foe }} keeps bees.",
        "“Bees,” says {{ friend }}.",
        "{{ foe.one }} {{ foe.does('keeps') }} bees.",
    ],
)
def test_a_planted_slip_of_agreement_is_seen(text):
    assert agreement_slips(text)


# Size and shape

EACH = {"research": 2, "quest": 3, "quest-faces": 4, "consort": 2}
AT_LEAST = {
    **{"perform": 40, "discover": 12, "heal": 12, "omen": 10, "failure": 10, "progress": 10},
    **{"stranger": 10, "neutral": 8, "inheritance": 3, "first-words": 3},
    **{"echo": 4, "ending": 3, "farewell": 4, "brunch": 3, "duel": 3},
}


@pytest.mark.parametrize("table", TABLES)
def test_every_card_and_occasion_has_its_prompts(table):
    counts = {len(prompts) for prompts in PACK[table].values()}
    if table in CARD_TABLES:
        assert counts == {EACH[table]}
    else:
        assert min(counts) >= AT_LEAST[table]


def test_ids_are_unique_across_tables():
    assert len({prompt.id for prompt in PROMPTS}) == len(PROMPTS) >= 440


@pytest.mark.parametrize("name", sorted(SITUATIONS.keys() - {"a group"}))
def test_no_prompt_is_over_fifty_words(name):
    situation = SITUATIONS[name]
    assert [p.id for p in PROMPTS if len(render(p.text, situation).split()) > 50] == []


TASK = re.compile(
    r"\.”? (Write|Tell|Describe|Justify|Give|Take down|Set it down|Prepare|Draft) [^?]+\.$"
)


def test_a_prompt_asks_one_question_or_sets_one_task_and_an_echo_neither():
    asks = {p.id: p.text.count("?") + bool(TASK.search(p.text)) for p in PROMPTS}
    assert [p.id for table, _, p in ROWS if asks[p.id] != (table != "echo")] == []


def test_something_is_paid_for_in_every_discover_prompt():
    paid = re.compile(r"(?i)\b(buy|bought|pay|sells|fee|costly|charges)\b")
    assert [p.id for p in PACK["discover"][""] if not paid.search(p.text)] == []


def test_the_players_own_words_come_back_only_where_there_are_some():
    for table, _, prompt in ROWS:
        quotes = render(prompt.text, facts()).count(f"“{QUOTE}”")
        assert quotes == (table in ("echo", "first-words")), prompt.id


def test_a_meeting_names_the_person_met_and_not_the_other():
    for table, key, prompt in ROWS:
        if table == "consort":
            is_friend = suit(key) in RED
        elif key in ("friend", "foe"):
            is_friend = key == "friend"
        else:
            continue
        text = render(prompt.text, facts())
        assert ("Pell" in text, "Corvin" in text) == (is_friend, not is_friend), prompt.id


def test_consequences_and_flags_stand_only_where_the_rules_use_them():
    for table, key, prompt in ROWS:
        role = ("friend" if suit(key) in RED else "foe") if table == "consort" else ""
        assert table in CARD_TABLES or not prompt.consequences, prompt.id
        assert table in ("research", "quest", "quest-faces") or not prompt.stranger, prompt.id
        assert role == "foe" or not prompt.duel, prompt.id
        for option in prompt.consequences:
            assert table.startswith("quest") or not option.quest, prompt.id
            assert not option.lose or "{{ " + option.lose in prompt.text, prompt.id
            assert option.label or len(prompt.consequences) == 1, prompt.id


def test_costs_are_left_for_the_game_to_print():
    assert [name for name, text in TEMPLATES if re.search(r"\d|Coin|Wound|Corruption", text)] == []


# Veils


def test_every_theme_is_one_that_a_player_can_veil():
    assert {theme for prompt in PROMPTS for theme in prompt.themes} == set(THEMES)


def test_with_every_theme_veiled_each_occasion_still_has_a_prompt_of_its_own():
    assert not any(prompt.themes for prompt in PACK["neutral"][""])
    for table in TABLES.keys() - CARD_TABLES:
        for key, prompts in PACK[table].items():
            assert any(not prompt.themes for prompt in prompts), (table, key)


TELLTALES = {
    "death": r"dead(?! ends)|dying|died|funeral|grave|coffin|crypt|tomb|skull|ghost|widower",
    "children": r"children|boy|girl|newborn|nursery|midwife",
    "animals": r"goat|dogs?|wolves|sheep|toad|rabbit|hare|heron|geese|eels|leech",
    "violence": r"poisoned|executed|executioner|battlefield|crossbow|siege|knife",
    "illness": r"fever|plague|medicine|physician|surgeon|patient",
    "confinement": r"prison|arrested|walled up|bricked up|chained",
    "drink": r"wine|drink|drinker",
}


@pytest.mark.parametrize("theme", TELLTALES)
def test_a_prompt_that_plainly_touches_a_theme_carries_its_tag(theme):
    telltale = re.compile(rf"\b({TELLTALES[theme]})\b", re.IGNORECASE)
    assert [p.id for p in PROMPTS if telltale.search(p.text) and theme not in p.themes] == []


# Repeats

COMMON = {
    word
    for word, count in Counter(word for p in PROMPTS for word in set(words(p.text))).items()
    if count > len(PROMPTS) / 25
}


def near_duplicates(prompts):
    """Pairs that share a run of seven words, or two fifths of their less common words."""
    marks = []
    for prompt in prompts:
        said = words(prompt.text)
        runs = {tuple(said[start : start + 7]) for start in range(len(said) - 6)}
        marks.append((prompt.id, runs, {word.removesuffix("s") for word in set(said) - COMMON}))
    return [
        (one, other)
        for (one, runs, rare), (other, other_runs, other_rare) in combinations(marks, 2)
        if not runs.isdisjoint(other_runs) or len(rare & other_rare) >= 0.4 * len(rare | other_rare)
    ]


def test_no_two_prompts_are_nearly_the_same():
    assert near_duplicates(PROMPTS) == []


@pytest.mark.parametrize(
    "twin",
    [
        "Whenever you leave the room your kettle screams, and it boils as you enter: some "
        "practice charm made it love you. How will you break the news?",
        "Your new pet is a geyser that boils whenever you enter the room, and sulks. Who sold it?",
    ],
    ids=["reworded", "borrowed phrase"],
)
def test_a_planted_near_duplicate_is_caught(twin):
    original = Prompt(
        "original",
        "A practice charm has made the kettle love you. It boils whenever you enter the room, "
        "and screams when you leave. How do you let it down?",
    )
    pack = [original, *PACK["omen"][""], Prompt("twin", twin)]
    assert near_duplicates(pack) == [("original", "twin")]


def test_no_three_word_opening_is_worn_out():
    openings = Counter(" ".join(words(prompt.text)[:3]) for prompt in PROMPTS)
    assert {opening: count for opening, count in openings.items() if count > 3} == {}


# The quick start


def test_the_quick_start_has_plenty_of_everything_and_nothing_twice():
    start = PackFolder.open().quick_start()
    casts = (start.wizards, start.friends, start.foes)
    for items in (*casts, start.goals, start.prefixes):
        assert len(set(items)) == len(items) >= 24
    names = [person.name for people in casts for person in people]
    assert len(set(names)) == len(names)
    for people in casts:
        assert {person.pronouns for person in people} == set(PRONOUNS)
    assert all(re.search(r"\b[Yy]our?\b", one.fragment) for one in start.friends + start.foes)
    assert all(goal.startswith("to ") for goal in start.goals)
