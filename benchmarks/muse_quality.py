"""How good the muse is: `python -m benchmarks.muse_quality`.

Recall and lore are measured afresh. Spell ideas and questions have to be judged, so their figures
are counted from muse_cases/labelled.toml and rated.toml. With `ask` or `spell` after it, the
command prints new replies of the default model, to be labelled; that takes several minutes.
"""

import json
import sys
from contextlib import closing
from dataclasses import replace

from benchmarks.muse import FIRST_NIGHT, Case, borrowed_models, cases, game
from companion.app.lore.lore_suggestions import suggest
from companion.app.muse.game_muse import Muse
from companion.base.errors import UserError
from companion.base.settings import Settings
from companion.host.computer.computer import COMPUTER
from companion.muse.calls import Call
from companion.muse.models.backends import Backends
from companion.muse.questions import noticing
from companion.muse.questions.scene import Scene


def share(label: str, results: list[bool], aim: str = "") -> None:
    good, count = sum(results), len(results)
    print(f"{label:<46}{good:>3} of {count:<3} {good / count:4.0%}" + (aim and f" (aim: {aim})"))


def recall(settings: Settings) -> None:
    """In a whole game's journal, and among one-line entries, where there is less to go by."""
    whole, short = cases("journal"), cases("recall")
    short["night"] = [{"name": name, "entry": text} for name, text in short["entries"].items()]
    for label, model in (("recall", ""), ("recall by words alone", "none")):
        chosen = replace(settings, muse_model=model)
        share(label, _recalled(chosen, whole, "fresh"), "80%")
        share("  oblique queries", _recalled(chosen, whole, "held_out"))
        share("  oblique, among one-line entries", _recalled(chosen, whole | short, "held_out"))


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
    share("spell ideas that use both words and lens", [both for _, both in good], "70%")
    spells = range(1, len(cases("held-out")["spell"]) + 1)
    share("  spells with at least one such idea", [(case, True) in good for case in spells])


def rated() -> None:
    """Questions that were rated blind, beside those of release 1.0."""
    entries = cases("rated")["case"]
    share("the first question is worth answering", [e["worth"][0] for e in entries], "60%")
    share("  one of the three is", [any(e["worth"]) for e in entries], "90%")
    share("  release 1.0's one question is", [e["released_worth"] for e in entries])


def replies(settings: Settings, task: str) -> None:
    if not settings.muse_model:
        raise SystemExit("The default model is not here. Run `grimoire muse setup` first.")
    with closing(Muse(game(settings, cases("held-out"), []))) as muse:
        for number, case in enumerate(cases("held-out")[task], 1):
            try:
                if task == "ask":
                    texts = list(muse.ask(case["prompt"], case["entry"]).questions)
                else:
                    ideas = muse.spell(case["words"].split(), case["lens"]).ideas
                    texts = [f"{idea.name}. {idea.effect}" for idea in ideas]
            except UserError:
                texts = [""]
            for text in texts:
                blank = ", blank = true" if case.get("entry") == "" else ""
                reply = json.dumps(text, ensure_ascii=False)
                print(f'  {{ case = {number}{blank}, label = "", reply = {reply} }},', flush=True)


def main() -> None:
    with borrowed_models() as settings:
        if sys.argv[1:] in (["ask"], ["spell"]):
            replies(settings, sys.argv[1])
        else:
            recall(settings)
            lore(settings)
            labelled()
            rated()


if __name__ == "__main__":
    main()
