"""How good the muse is: `python -m benchmarks.muse_quality`.

Recall is measured afresh. Spell ideas and questions have to be judged, so their figures are counted
from muse_cases/labelled.toml and rated.toml. `python -m benchmarks.muse_quality ask` (or `spell`)
prints new replies of the default model, to be labelled; it takes several minutes.
"""

import json
import shutil
import sys
from contextlib import closing
from dataclasses import replace

from benchmarks.muse import CASES, FIRST_NIGHT, borrowed_models, cases, game
from companion.app.muse import Muse
from companion.base.errors import UserError
from companion.base.settings import Settings
from companion.muse import model_store


def share(label: str, results: list[bool], aim: str = "") -> None:
    good, count = sum(results), len(results)
    print(f"{label:<46}{good:>3} of {count:<3} {good / count:4.0%}" + (aim and f" (aim: {aim})"))


def journal(settings: Settings) -> Muse:
    return Muse(game(settings, [[text] for text in cases("recall")["entries"].values()]))


def recall(settings: Settings, which: str = "held_out") -> None:
    about = cases("recall")
    names = list(about["entries"])
    ways = [("recall", "", "80%")] * model_store.has_reranker()
    for label, model, aim in [*ways, ("small model", "", ""), ("keywords alone", "none", "")]:
        if not aim:
            shutil.rmtree(model_store.reranker_dir(), ignore_errors=True)  # the borrowed copy
        with closing(journal(replace(settings, muse_model=model))) as muse:
            results = []
            for case in about[which]:
                found = muse.recall(case["query"]).passages
                right = case["entry"] in [names[(p.night - FIRST_NIGHT).days] for p in found]
                results.append((case.get("kind"), right))
        share(f"{label}: the right entry in the top three", [right for _, right in results], aim)
        for kind in ("prompt", "question"):
            if some := [right for each, right in results if each == kind]:
                share(f"  for a {kind}", some)


def labelled() -> None:
    about = cases("labelled")
    good = [(reply["case"], reply["label"] == "both") for reply in about["spell"]]
    share("spell ideas that use both words and lens", [both for _, both in good], "70%")
    spells = range(1, len(cases("held-out")["spell"]) + 1)
    share("  spells with at least one such idea", [(case, True) in good for case in spells])


def rated() -> None:
    """Questions that were rated blind, beside those of release 1.0."""
    if not (CASES / "rated.toml").is_file():
        return
    entries = cases("rated")["case"]
    share("the first question is worth answering", [e["worth"][0] for e in entries], "60%")
    share("  one of the three is", [any(e["worth"]) for e in entries], "90%")
    share("  release 1.0's one question is", [e["released_worth"] for e in entries])


def replies(settings: Settings, task: str) -> None:
    if not settings.muse_model:
        raise SystemExit("The default model is not here. Run `grimoire muse setup` first.")
    with closing(journal(settings)) as muse:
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
                blank = ", blank = true" * (case.get("entry") == "")
                reply = json.dumps(text, ensure_ascii=False)
                print(f'  {{ case = {number}{blank}, label = "", reply = {reply} }},', flush=True)


def main() -> None:
    with borrowed_models() as settings:
        if sys.argv[1:] in (["ask"], ["spell"]):
            replies(settings, sys.argv[1])
        else:
            recall(settings)
            labelled()
            rated()


if __name__ == "__main__":
    main()
