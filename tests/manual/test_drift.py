"""The manual against the program."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from companion.base import settings
from companion.rules.engine.agenda import DecisionStep
from companion.rules.grimoire import game as rules
from companion.rules.wizard import VALUES
from docs.reference import commands
from tests.support import Player, grimoire

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CREDITS.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def named_in(*pages):
    return set(re.findall(r"`([\w.-]+)`", "".join(read(f"docs/{page}.md") for page in pages)))


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_the_page_of_commands_is_what_the_program_says():
    assert read("docs/reference/commands.md") == commands.page(), "run commands.py, beside it"


def test_every_decision_event_and_field_of_the_protocol_is_in_the_manual():
    source = "".join(p.read_text("utf-8") for p in ROOT.glob("companion/rules/**/*.py"))
    events = set(re.findall(r'\.(?:tell|note)\(\s*"([a-z._]+)"', source))
    decisions = {do for do, step in rules._STEPS.items() if isinstance(step, DecisionStep)}
    fields = set()
    for line in Player.begin(seed=3).play(until="spell.name"):
        fields |= {*line["table"], *line["decision"]}
        fields |= {key for event in line["events"] for key in event}
    assert len(events) > 30 and len(decisions) > 20
    assert (events | decisions | fields) - named_in("reference/json") == set()


def test_every_setting_and_theme_is_in_the_manual():
    assert {*settings.HELP, *settings.THEMES} - named_in("playing") == set()


def test_the_table_of_values_is_the_programs():
    rows = re.findall(r"^\| \*\*\d\*\* \| (.*) \|$", read("docs/rules.md"), re.MULTILINE)
    assert tuple(" | ".join(rows).split(" | ")) == VALUES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', text)
    targets = [(page.parent / name if name else page, part) for name, part in links]
    assert [path for path, _ in targets if not path.exists()] == []
    assert [(path, part) for path, part in targets if part and part not in headings(path)] == []


def test_the_commands_in_the_readme_run(tmp_path):
    shutil.copytree(ROOT / "journals" / "example", tmp_path / "journals" / "example")
    blocks = "".join(re.findall(r"```sh\n(.*?)```", read("README.md"), re.DOTALL))
    lines = [shlex.split(line, comments=True) for line in blocks.splitlines()]
    ours = [words[1:] for words in lines if words[:1] == ["grimoire"]]
    assert len(ours) >= 4
    for arguments in ours:
        result = grimoire(*arguments)
        assert result.code == 0 and result.out, (arguments, result.err)
    targets = [words[1] for words in lines if words[:1] == ["make"]]
    assert targets and all(f"\n{target}:" in read("Makefile") for target in targets)
