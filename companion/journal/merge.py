"""Joining copies of one text, so that nothing is lost and nothing is said twice."""

from companion.base.prose import PRIVATE, public
from companion.journal import markup

# Above this, lines are compared whole: looking inside every pair would take too long.
_CAREFUL = 200_000


def merge(first: str, second: str) -> str:
    """Every line of both, in order. A line that the other copy only lengthened is given once."""
    if first == second or not second:
        return first
    if not first:
        return second
    ours, theirs = _passages(first), _passages(second)
    careful = len(first) + len(second) < _CAREFUL and len(ours) * len(theirs) < _CAREFUL
    places = {passage.strip(): index for index, passage in enumerate(ours)}
    added: dict[int, list[str]] = {}
    waiting: list[str] = []
    at, gap = -1, False
    for passage in theirs:
        bare = passage.strip()
        if not bare:
            gap = True
            continue
        index = places.get(bare)
        if index is None and careful:
            index = _kin(ours, bare)
            if index is not None and ours[index].strip() in bare:
                ours[index] = passage
            elif index is None and (index := _same_but_for_secrets(ours, bare)) is not None:
                secrets = [each for each in PRIVATE.findall(bare) if each not in ours[index]]
                ours[index] = " ".join([shut(ours[index]), *secrets])
        if index is None:
            waiting += ["", passage] if gap or not waiting else [passage]
        else:
            if waiting:
                added.setdefault(max(at, index - 1), []).extend([*waiting, ""])
            at, waiting = index, []
        gap = False
    added.setdefault(len(ours) - 1, []).extend(waiting)
    lines = added.get(-1, [])
    for index, passage in enumerate(ours):
        more = added.get(index, [])
        lines += [passage, *(more if passage.strip() else more[1:])]
    return markup.trim([*map(shut, lines[:-1]), lines[-1]])


def join(first: str, second: str) -> str:
    """One text after another."""
    return f"{shut(first)}\n\n{second}" if first and second else first or second


def shut(prose: str) -> str:
    """Prose whose private text cannot run on into what follows, and turn that inside out."""
    return f"{prose} %%" if prose.count("%%") % 2 else prose


def _kin(ours: list[str], bare: str) -> int | None:
    """The line that is this one cut short or carried on, or made private."""
    for index, passage in enumerate(ours):
        short, long = sorted((passage.strip(), bare), key=len)
        if short and (long.startswith(short) or (len(short) >= 12 and short in long)):
            return index
    return None


def _same_but_for_secrets(ours: list[str], bare: str) -> int | None:
    shown = public(bare).split() if "%%" in bare else None
    return next((i for i, each in enumerate(ours) if shown and public(each).split() == shown), None)


def _passages(text: str) -> list[str]:
    """The lines of a text, with each private passage kept as one."""
    passages: list[list[str]] = []
    private = False
    for line in text.split("\n"):
        if private:
            passages[-1].append(line)
        else:
            passages.append([line])
        private ^= line.count("%%") % 2 == 1
    return ["\n".join(lines) for lines in passages]
