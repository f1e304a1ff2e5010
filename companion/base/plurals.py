"""Find the noun of an English noun phrase, and tell whether it is plural."""

import re

_PLURAL = re.compile(r"[^siu'’]s$|men$|children$|people$")


def head_noun(name: str) -> str:
    """`jar` of `the old jar of teeth`."""
    return name.partition(" of ")[0].rpartition(" ")[2]


def is_plural(name: str) -> bool:
    """`the spectacles` is, and `the jar of teeth` is not. A proper name is never taken for one."""
    noun = head_noun(name)
    return noun.islower() and bool(_PLURAL.search(noun))
