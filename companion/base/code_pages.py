"""Guess which older encoding wrote some text, and say when the guess cannot be trusted.

chardet ranks the encodings by their pairs of letters. Each reading is then checked for words that
no language could spell, since chardet always has a favourite, even when all are wrong.
"""

import codecs
import locale
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

# The encodings that are looked for, the more common first, with the names that editors give them.
NAMES = {
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "gb18030": "Chinese (GB 18030)",
    "big5hkscs": "Chinese (Big5)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "iso8859-7": "Greek (ISO 8859-7)",
    "koi8-u": "Cyrillic (KOI8)",
    "mac-roman": "Western (Mac Roman)",
    "iso8859-5": "Cyrillic (ISO 8859-5)",
    "iso8859-6": "Arabic (ISO 8859-6)",
    "iso8859-13": "Baltic (ISO 8859-13)",
    "iso8859-15": "Western (ISO 8859-15)",
    "iso8859-16": "Romanian (ISO 8859-16)",
    "cp866": "Cyrillic (DOS 866)",
    "cp850": "Western (DOS 850)",
    "cp852": "Central European (DOS 852)",
    "cp737": "Greek (DOS 737)",
    "mac-cyrillic": "Cyrillic (Mac)",
    "mac-latin2": "Central European (Mac)",
}
_COMMON = list(NAMES)[: list(NAMES).index("iso8859-2")]
_RARE = ("mac-cyrillic", "mac-latin2", "cp852", "cp737")
# The accented letters that one word may hold together.
_ALPHABETS = [
    set(letters)
    for letters in """
    àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüºª áàâãçéêíóôõúüºª àèéìíòóùúçïü åæøéóèòô åäöéšž áæðéíóöúýþø
    ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű čćđšž ăâîşţșț âçğıîöşûüİ
    ąčęėįšųūž  āčēģīķļņšūž äöõüšž àáâãèéêìíòóôõùúýăđơư
    """.split()  # noqa: SIM905
]
_BETWEEN_LETTERS = "’–—―…·´\xad־׳״،؛؟\u200c\u200d\u200e\u200f"
_AT_THE_EDGE = "‘‚“”„«»‹›•¿¡°©®™€"
_OUT_OF_PLACE = r"[ךםןףץς][^\W\d]|\w\w[כמנצ]$|^[ъьы]"  # letters that only end a word, or never do
_SAMPLE = 8000
_STRETCH = rb"[^\r\n]{0,120}[^\s]{0,2000}"
_DECLARED = rb"(?i)<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding) ?= ?[\"']?([\w-]{3,20})"
# Marks that are the same in each of Windows' code pages, and so say nothing of the language.
_PUNCTUATION = rb"[\x85\x91\x93\x94\xa0\xb7]|\x92(?:[dmst]|ll|[rv]e)\b|(?<![A-Za-z])[\x92\x96\x97]"
_HEADING = r"(?m)^#{1,2} .{1,80} · (?:\d|[A-Z][a-z])"  # of a page, whose dot is then known
_GARBLED = 0.2  # the share of accented words that may be misspelt
_FEW = 3  # accented words, too few to tell a language by
_CLOSE = 0.98  # of the best score: a rival that cannot be ruled out


class CodePageGuess(NamedTuple):
    codec: str
    doubt: str = ""  # as a clause


def guess(data: bytes) -> CodePageGuess:
    stretches = _stretches(data)
    if not stretches:
        return CodePageGuess("cp1252")
    telling = b"\n".join(each for each in stretches if _is_telling(each)).replace(b" \xb7 ", b" ")
    words = list(filter(_is_telling, telling.split()))
    few = len(set(words)) <= _FEW
    in_context = _scores(telling or b"\n".join(stretches))
    alone = in_context if few else _scores(b" ".join(words))
    sample = b"\n".join(stretches)
    readings = {codec: sample.decode(codec, errors="replace") for codec in in_context}
    if dotted := {codec: text for codec, text in readings.items() if re.search(_HEADING, text)}:
        readings = dotted
    flaws = {codec: _share_misspelt(text, codec) for codec, text in readings.items()}
    fit = {c: (in_context[c] + alone.get(c, 0)) * (1 - flaws[c]) ** 3 for c in readings}
    first = max(fit, key=fit.__getitem__)
    if flaws[first] > _GARBLED:
        return CodePageGuess(first, f"as {NAMES[first]}, the likeliest, it is garbled")

    def within(share: float, codec: str) -> bool:
        return codec in fit and fit[codec] >= fit[first] * share and flaws[codec] <= flaws[first]

    # A near thing is settled by what a web page says of itself, or what this computer's editors
    # write, or else as Western: and the less there is to go by, the less near it need be.
    usual = _CLOSE if not few else 0.93 if len(set(words)) > 1 else 0.8 * (len(telling) > 24)
    for codec, share in ((_declared(data), 0.5), (_own(), 0.8), ("cp1252", usual)):
        if within(share, codec):
            return CodePageGuess(codec)
    likeliest = max(readings, key=in_context.__getitem__)
    if not few and in_context[first] < 0.75 * in_context[likeliest]:  # spelt well, but nonsense
        return CodePageGuess(first, f"as {NAMES[likeliest]}, the likeliest, it is garbled")
    for rival in readings:
        differs = _folded(readings[rival]) != _folded(readings[first])
        if differs and within(_CLOSE, rival) and (rival in _COMMON or first not in _COMMON):
            return CodePageGuess(first, f"may be either {NAMES[first]} or {NAMES[rival]}")
    return CodePageGuess(first)


def _is_telling(text: bytes) -> bool:
    return not re.sub(_PUNCTUATION, b"", text).isascii()


def _folded(text: str) -> str:
    """Romanian is the same with commas under its letters, or cedillas."""
    return text.translate(str.maketrans("șțȘȚ", "şţŞŢ"))


def _stretches(data: bytes) -> list[bytes]:
    """What is not ASCII, with the words around it, from each quarter of the text.

    The rest says little, and may be in another language: a header, or the prompts of a page.
    """
    found: list[bytes] = []
    high, stretch = re.compile(rb"[\x80-\xff]"), re.compile(_STRETCH)
    at = size = 0
    for quarter in range(1, 5):
        while size < _SAMPLE * quarter / 4 and (first := high.search(data, at)):
            start = max(at, first.start() - 80)
            start = max(start, data.rfind(b"\n", start, first.start()) + 1)
            rest = stretch.match(data, first.start())
            at = rest.end() if rest else len(data)
            found.append(data[start:at])
            size += at - start if _is_telling(found[-1]) else 10
        at = max(at, data.find(b"\n", len(data) * quarter // 4))
    return found


def _scores(sample: bytes) -> dict[str, float]:
    """How well each encoding that could have written the sample fits it. The best has 1."""
    scores = _confidences(sample)
    for codec in {"cp1251", "cp1253"} & scores.keys():
        if (text := sample.decode(codec, errors="replace")).isupper():  # chardet knows few capitals
            scores[codec] = _confidences(text.lower().encode(codec, "replace")).get(codec, 0)
    best = max(scores.values(), default=0)
    if not best:
        return {"cp1252": 1}
    return {codec: each / best * (0.88 if codec in _RARE else 1) for codec, each in scores.items()}


def _confidences(sample: bytes) -> dict[str, float]:
    import chardet

    sample = sample.replace(b"<", b" ") + b"\n"  # or it believes what a web page says of itself
    ranked = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=NAMES
    )
    found = {_known(each["encoding"] or ""): each["confidence"] for each in ranked}
    return {codec: found[codec] for codec in NAMES if codec in found}


def _declared(data: bytes) -> str:
    found = re.search(_DECLARED, data[:2000])
    return _known(found[1].decode()) if found else ""


def _own() -> str:
    return _known(locale.getencoding())


def _known(name: str) -> str:
    with suppress(LookupError):
        return codecs.lookup(name).name
    return ""


def _share_misspelt(text: str, codec: str) -> float:
    words = {word for word in re.split(r"[\s!-@\[-`{-~]+", text) if not word.isascii()}
    if not words:
        return 0
    if all(len(word) == 1 and word.isalpha() and "\u0370" < word < "\u2000" for word in words):
        return 1  # no language writes only its one-letter words in its own alphabet
    spelt = [word for word in words if not _is_misspelt(word)]
    if not NAMES[codec].startswith("Western"):  # whose languages borrow from all the others
        accents = [set(re.findall("[À-ÖØ-öø-ț]", word.lower())) for word in spelt]
        return 1 - max(sum(each <= one for each in accents) for one in _ALPHABETS) / len(words)
    return 1 - len(spelt) / len(words)


@lru_cache(maxsize=4096)
def _is_misspelt(word: str) -> bool:
    if re.search("[\x80-\x9f\ue000-\uf8ff\ufffd]", word):
        return True
    if re.search("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]", word):
        return bool(re.search("[A-Za-z][\u3400-\u9fff\uff61-\uff9f]{1,2}[a-z]", word))
    parts = (part.strip(_AT_THE_EDGE) for part in re.split(f"[{_BETWEEN_LETTERS}]", word))
    return any(_is_no_word(part) for part in parts if len(part) > 1 and not part.isascii())


def _is_no_word(word: str) -> bool:
    letters = [letter for letter in word if unicodedata.category(letter)[0] != "M"]
    if not all(map(str.isalpha, letters)):
        return any(map(str.isalpha, letters))
    scripts = {unicodedata.name(letter).split()[0] for letter in letters if letter not in "ºªµ"}
    if len(scripts) > 1:
        return not scripts & {"THAI", "ARABIC", "HEBREW"} or len(scripts - {"LATIN"}) > 1
    if not (word.islower() or word.isupper() or word.istitle() or word.lower() == word.upper()):
        return True
    if scripts == {"LATIN"}:
        accented = [letter for letter in letters if not letter.isascii()]
        used = {letter if letter == "İ" else letter.lower() for letter in accented}
        return len(accented) == len(letters) > 3 or not any(used <= each for each in _ALPHABETS)
    lower = word.lower()
    two_alphabets = re.search("[ђјљњћџѓќѕ]", lower) and re.search("[ыэъьйяющёіїє]", lower)
    return bool(two_alphabets or re.search(_OUT_OF_PLACE, lower))
