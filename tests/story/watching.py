"""Read the lore and the prompts of a game that is played by commands, and edit its pages."""

from tests.support import grimoire


def lore():
    return {card["name"]: card for card in grimoire("lore", "--json").json}


def edit_pages(journals, old, new):
    for page in journals.glob("*.md"):
        page.write_text(page.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def prompts(lines):
    return [line["decision"]["prompt"] for line in lines if line["decision"]]


def until_turn(turn):
    return lambda line: line["table"]["turn"] >= turn


def dealt(lines):
    return [e["prompt"] for line in lines for e in line["events"] if e["type"] == "dealt"]


def condition(name, to, **more):
    return {"lore": {"edit": "condition", "name": name, "to": to, **more}}
