"""How good the muse is: `python -m benchmarks.muse_quality`.

Recall and lore are measured afresh. Questions and spell ideas have to be judged, so their figures
are counted from muse_cases/rated-*.toml, and the large model's from labelled.toml. With `ask` or
`spell` after it, the command prints the default muse's replies to the held-out cases, as JSON, to
be rated. With `large`, it prints the large model's spell ideas; that takes several minutes.
"""

import json
import random
import re
import sys
from contextlib import closing
from dataclasses import replace

from benchmarks.muse import FIRST_NIGHT, Case, borrowed_models, cases, game
from companion.app.lore.lore_suggestions import suggest
from companion.app.muse.game_muse import Muse
from companion.app.muse.muse_questions import from_bank
from companion.app.muse.muse_scene import scene_with
from companion.base import paths
from companion.base.errors import UserError
from companion.base.settings import Settings
from companion.host.computer.computer import COMPUTER
from companion.muse.calls import Call
from companion.muse.models.backends import Backends
from companion.muse.questions import noticing
from companion.muse.questions.asked import Asked
from companion.muse.questions.scene import Known, Scene
from companion.muse.spells import written_ideas
from companion.rules.wizard import VALUES


def share(label: str, results: list[bool], aim: str = "") -> None:
    good, count = sum(results), len(results)
    print(f"{label:<46}{good:>3} of {count:<3} {good / count:4.0%}" + (aim and f" (aim: {aim})"))


def recall(settings: Settings) -> None:
    whole, oblique = cases("journal"), _oblique("held-out-recall-1")
    mixed = _oblique("held-out-recall-2")
    tuning = [_oblique(f"tuning-recall-{number}") for number in range(1, 5)]
    for label, model in (("recall", ""), ("recall with no model", "none")):
        chosen = replace(settings, muse_model=model)
        share(label, _recalled(chosen, whole, "fresh"), "80%")
        share("  oblique questions", _recalled(chosen, oblique, "asked"), "80%")
        share("  on 60 entries of mixed forms", _recalled(chosen, mixed, "asked"), "80%")
        tuned = [found for each in tuning for found in _recalled(chosen, each, "asked")]
        share("  those on which it was tuned", tuned)
    nights = [[night] for night in oblique["night"]]
    with closing(Muse(game(replace(settings, muse_model=""), oblique, nights))) as muse:
        replies = [muse.recall(query) for query in oblique["unanswered"]]
    share("a question with no answer gets no passage", [not each.passages for each in replies])
    share("  or a warning", [bool(each.note or not each.passages) for each in replies])


def _oblique(name: str) -> Case:
    """A journal with oblique questions, in the form of journal.toml."""
    found = cases(name)
    return cases("journal") | {
        "night": [{"name": each["turn"], "entry": each["text"]} for each in found["entry"]],
        "asked": [{"query": each["text"], "entry": each["turn"]} for each in found["question"]],
        "unanswered": [each["text"] for each in found.get("unanswered", ())],
    }


def _recalled(settings: Settings, about: Case, which: str) -> list[bool]:
    """For each query, whether a right entry is in the top three."""
    names, results = [night["name"] for night in about["night"]], []
    with closing(Muse(game(settings, about, [[night] for night in about["night"]]))) as muse:
        for case in about[which]:
            right = case.get("entries") or [case["entry"]]
            found = muse.recall(case["query"]).passages
            results.append(any(names[(p.night - FIRST_NIGHT).days] in right for p in found))
    return results


def lore(settings: Settings) -> None:
    about = cases("held-out")
    known, asked = about["friends"] + about["foes"], [c for c in about["ask"] if "gives" in c]

    def right(case: Case, noticed: noticing.Noticed) -> bool:
        offered = suggest(case["entry"], case["gives"], known, noticed).lower()
        return any(name.lower() in offered for name in case["lore"])

    if settings.muse_model:
        with closing(Backends(lambda: settings, COMPUTER)) as backends:
            model, results = backends.model(Call())[0], []
            assert model
            for case in asked:
                scene, kind = Scene(case["prompt"], case["entry"]), case["gives"]
                found = {} if kind == "promise" else noticing.by_model(model, scene, kind, Call())
                results.append(right(case, found))
        share("the right lore is suggested first", results, "80%")
    share("lore, with no model", [right(case, {}) for case in asked])


def labelled() -> None:
    about = cases("labelled")
    good = [(reply["case"], reply["label"] == "both") for reply in about["spell"]]
    share("large model: ideas that use words and lens", [both for _, both in good], "70%")
    spells = range(1, len(cases("held-out")["spell"]) + 1)
    share("  spells with at least one such idea", [(case, True) in good for case in spells])


def rated() -> None:
    """Questions and spell ideas that were rated blind."""
    if asked := [each["now"] for each in cases("rated-questions")["ask"]]:
        first = [each[0]["label"] for each in asked]
        share("first question worth answering", [x == "worth" for x in first], "70%")
        share("  one of the three is", [_has("worth", each) for each in asked], "90%")
        share("  the first is nonsense", [x == "nonsense" for x in first], "2 at most")
        share("  one of the three is nonsense", [_has("nonsense", each) for each in asked])
    kept = [_has("keep", each["now"]) for each in cases("rated-spells")["spell"]]
    share("one spell idea of three is worth keeping", kept, "70%")


def _has(label: str, replies: list[Case]) -> bool:
    return any(each["label"] == label for each in replies)


def questions(settings: Settings, entries: list[Case]) -> list[list[str]]:
    """Each entry is the first that its game's muse is asked about."""
    backends, found = Backends(lambda: settings, COMPUTER), []
    for case in entries:
        known = [(_known(each), (each["name"],)) for each in case.get("lore", ())]
        scene, asked = scene_with(case["prompt"], case["text"], known), list[str]()
        unasked = Asked(paths.cache_dir() / "never-saved")
        from_bank(backends.for_questions(), scene, Call(), unasked, asked.append)
        found.append(asked)
    return found


def _known(lore: Case) -> Known:
    name, holder = (re.sub("(?i)^my ", "your ", lore.get(key, "")) for key in ("name", "holder"))
    return Known(name, lore["kind"], lore.get("condition", ""), holder)


def with_lenses(spells: list[Case]) -> list[tuple[list[str], str]]:
    lenses = random.Random(1).sample(VALUES, len(spells))
    return [(case["words"], lens) for case, lens in zip(spells, lenses, strict=True)]


def ideas(spells: list[Case]) -> list[list[str]]:
    made = (written_ideas.suggest(*spell) for spell in with_lenses(spells))
    return [[f"{idea.name}. {idea.effect}" for idea in three] for three in made]


def large_ideas(settings: Settings) -> None:
    if not settings.muse_model:
        raise SystemExit("The large model is not here. `grimoire muse spell --large` fetches it.")
    with closing(Muse(game(settings, cases("held-out"), []))) as muse:
        for number, case in enumerate(cases("held-out")["spell"], 1):
            try:
                found = muse.spell(case["words"].split(), case["lens"]).ideas
                texts = [f"{idea.name}. {idea.effect}" for idea in found]
            except UserError:
                texts = [""]
            for text in texts:
                reply = json.dumps(text, ensure_ascii=False)
                print(f'  {{ case = {number}, label = "", reply = {reply} }},', flush=True)


def main() -> None:
    with borrowed_models() as settings:
        if sys.argv[1:] == ["ask"]:
            print(json.dumps(questions(settings, cases("held-out-entries")["entry"]), indent=1))
        elif sys.argv[1:] == ["spell"]:
            print(json.dumps(ideas(cases("held-out-spells")["spell"]), indent=1))
        elif sys.argv[1:] == ["large"]:
            large_ideas(settings)
        else:
            recall(settings)
            lore(settings)
            labelled()
            rated()


if __name__ == "__main__":
    main()
