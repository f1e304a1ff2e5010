"""Turn a stock line's template so that it says `you` of one of the people in it."""

import re

from companion.rules.engine.grammar import plural_verb

_SPEECH = re.compile(r"(“.*?”)")
_FORMS = {"they": "you", "them": "you", "their": "your", "theirs": "yours", "themself": "yourself"}
_OPENING = re.compile(r"(^|[.!?]”? )you")


def to_you(line: str, role: str) -> str:
    """What somebody says aloud keeps the name. So does a line whose verbs could not agree.

    A verb agrees if it is written as `{{ other.does('stops') }}`.
    """
    if re.search(rf"\{{\{{ {role}(\.they\S*)? \}}\}} [a-z]+s\b", line):
        return line
    parts = _SPEECH.split(line)
    parts[::2] = (_narration(part, role) for part in parts[::2])
    return _OPENING.sub(r"\1You", "".join(parts))


def _narration(text: str, role: str) -> str:
    def turn(form: str, to: str) -> str:
        return re.sub(rf"\{{\{{ {role}{form}(?:\|capitalize)? \}}\}}", to, text)

    text = text.replace(f"{{{{ {role} }}}}'s", "your")
    text = turn("", "you")
    for form, word in _FORMS.items():
        text = turn(rf"\.{form}", word)
    text = turn(r"\.verb\('[^']*', '([^']*)'\)", r"\1")
    return re.sub(rf"\{{\{{ {role}\.does\('(\w+)'\) \}}\}}", lambda v: plural_verb(v[1]), text)
