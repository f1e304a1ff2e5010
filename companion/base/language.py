"""Find the language of a text: by its script, and then by its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice

from companion.base.prose import public

RIGHT_TO_LEFT = frozenset(("ar", "fa", "ur", "he", "yi", "ps", "dv", "syr"))
RIGHT_TO_LEFT_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"

# Each script's letters, and the languages written in it. The first is taken when nothing tells.
_SCRIPTS = {
    "a-zA-Z\xc0-\u024f\u1e00-\u1eff": "en de fr es it pt nl sv da nb fi pl cs hu ro tr ca id",
    "\u0400-\u052f": "ru uk bg sr be mk",
    "\u0370-\u03ff\u1f00-\u1fff": "el",
    "\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc": "ar fa ur ps",
    "\u0590-\u05ff\ufb1d-\ufb4f": "he yi",
    "\u0900-\u097f": "hi mr ne",
    "\u3040-\u30ff\u3400-\u9fff": "zh ja",
    "\uac00-\ud7a3": "ko",
    "\u0530-\u058f": "hy",
    "\u0700-\u074f": "syr",
    "\u0780-\u07bf": "dv",
    "\u0980-\u09ff": "bn",
    "\u0a00-\u0a7f": "pa",
    "\u0a80-\u0aff": "gu",
    "\u0b80-\u0bff": "ta",
    "\u0c00-\u0c7f": "te",
    "\u0c80-\u0cff": "kn",
    "\u0d00-\u0d7f": "ml",
    "\u0e00-\u0e7f": "th",
    "\u10a0-\u10ff": "ka",
    "\u1200-\u137f": "am",
}
_COMMON = {
    "en": "the and of to a in i it is was that he she my not with for had have you on at but me "
    "we so no as her his do an are be by",
    "de": "der die das und ich nicht ist ein eine einen zu den dem mit sie es auf sich war hat "
    "habe aber nach auch mir mich in er wir so",
    "fr": "le la les et je ne pas est un une des du de que qui dans il elle sur avec pour au ce "
    "mais était ai en à",
    "es": "el la los las y que de en un una no se por con del es para pero mi me lo su era había "
    "al como",
    "it": "il la e che di non un una per è sono ho con del della mi si ma gli nel era le lo come",
    "pt": "o a os as e que de não um uma do da em para com eu no na mas se foi era meu minha ao",
    "nl": "de het een en ik niet van dat is was op te met zijn hij ze maar voor er naar heb in",
    "sv": "och att det jag inte en ett är som på var med för av hon han den till om men har",
    "da": "og at det jeg ikke en et er som på var med for af hun han den til om men har mig hvad "
    "efter nu noget",
    "nb": "og å det jeg ikke en et er som på var med for av hun han den til om men har meg hva "
    "etter nå noe",
    "fi": "ja on ei se että oli hän minä mutta kun en niin kuin olen ole sen minun jo vain mitä",
    "pl": "i w nie się na że z to do jest jak ale po co tak mnie był była od przez już",
    "cs": "a se na je že v to jsem s ale do jak by byl byla jako už když který mě",
    "hu": "a az és hogy nem egy is volt de meg csak már ez én van még mint el ki",
    "ro": "și în nu de la o un că cu pe am este din mai dar să ce era fost",
    "tr": "ve bir bu da de için ben ne çok ama gibi daha değil o kadar sonra var her",
    "ca": "el la els les i que de en un una no amb per és va vaig però del al hi",
    "id": "yang dan di aku saya tidak itu ini dengan ke dari untuk ada dia akan sudah",
    "ru": "и в не на я что он она с как это но был была его меня ещё еще",
    "uk": "і в не на я що він вона з як це але був була його мене під й та",
    "bg": "и в не на аз че той тя с като това но беше се да е от съм ще",
    "sr": "и у не на ја да он она са као то али је се сам био била од",
    "ar": "في من على أن إلى لم هذا التي الذي كان لا عن",
    "fa": "و در به از که این را با است بود من یک",
    "ur": "ہے کے میں کی اور سے کو نے ہیں تھا نہیں",
    "hi": "है के में की और से को ने हैं था नहीं मैं",
    "mr": "आहे आणि मी नाही होते होता त्या हे ते मला",
}
_WORD = re.compile(r"[^\s.,;:!?\"“”„«»()'’*_—।،؟]+")
_ENOUGH = 3  # more of its common words than the expected language has
_SAMPLE = 600  # characters of a paragraph


def is_right_to_left(language: str) -> bool:
    return language.partition("-")[0] in RIGHT_TO_LEFT


def language_of(
    text: str, expected: str = "en", *, settled: bool = False, lead: int = _ENOUGH
) -> str:
    """The code of a text's language, such as `de`.

    It is `expected` unless another language has `lead` more of its common words in the text. If
    `settled`, the player has named the language, and only another script overrules it.
    """
    script, short = _languages_of_script(text), expected.partition("-")[0]
    if not script:
        return expected
    fits = short in script or (script[0] == "en" and short not in _known_languages())
    if fits and settled:
        return expected
    if script[0] == "zh":
        if re.search("[\u3040-\u30ff]", text):  # kana
            return "ja"
        return expected if fits else "zh"
    usual, scores = short if fits else script[0], Counter[str]()
    for word in _WORD.findall(text.lower()) if script[1:] else ():
        for code in _languages_of_words().get(word, ()):
            scores[code] += 1
    best = max(script, key=scores.__getitem__)
    if scores[best] >= scores[usual] + lead:
        return best
    return expected if fits else usual


def draft_language(text: str) -> str:
    """The language of a draft. It may be one short sentence, so a smaller lead is enough."""
    return language_of(text[-_SAMPLE:], lead=2)


def journal_language(proses: Iterable[str]) -> str:
    """The language of a whole journal, judged by the openings of its first entries."""
    return language_of(" ".join(public(prose)[:300] for prose in islice(proses, 200)))


def paragraph_language(text: str, expected: str, *, settled: bool = False) -> str:
    return language_of(text[:_SAMPLE], expected, settled=settled)


def _languages_of_script(text: str) -> list[str]:
    """The languages of the script that most of the text is in. A Chinese character is a word."""
    latin, *others = _SCRIPTS
    counts = {latin: sum(map(len, re.findall(f"[{latin}]+", text)))}
    if re.search("[\u0370-\u1dff\u1f00-\u1fff\u3040-\ufefc]", text):
        counts |= {s: sum(map(len, re.findall(f"[{s}]+", text))) for s in others}
    most = max(counts, key=lambda s: counts[s] * (3 if s[0] >= "\u3040" else 1))
    return _SCRIPTS[most].split() if counts[most] else []


@cache
def _known_languages() -> frozenset[str]:
    return frozenset(" ".join(_SCRIPTS.values()).split())


@cache
def _languages_of_words() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for code, words in _COMMON.items():
        for word in words.split():
            found.setdefault(word, []).append(code)
    return found
