"""Stands in for regex, which has no WebAssembly wheel. NLTK uses it only to give `re` a timeout."""

import re
from functools import partial
from typing import Any

error = re.error


class Pattern:
    def __init__(self, pattern: str, flags: int = 0) -> None:
        self._compiled = re.compile(pattern, flags)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._compiled, name)
        return partial(_without_timeout, found) if callable(found) else found


def _without_timeout(method: Any, *arguments: Any, timeout: object = None, **named: Any) -> Any:
    return method(*arguments, **{name: value for name, value in named.items() if value is not None})


compile = Pattern
