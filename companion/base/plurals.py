"""Tell whether an English noun phrase is plural."""

import re

_PLURAL = re.compile(r"[^siu'’]s$|men$|children$|people$")


def is_plural(name: str) -> bool:
    """`the spectacles` is, and `the jar of teeth` is not. A proper name is never taken for one."""
    noun = name.partition(" of ")[0].rpartition(" ")[2]
    return noun.islower() and bool(_PLURAL.search(noun))
