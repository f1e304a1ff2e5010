"""Upgrade a stored state from each version to the next."""

from collections.abc import Callable, Mapping
from typing import Any

Stored = Mapping[str, Any]

# In order: the first takes a state of version 1 to version 2. A state with no `version` is of 1.
# Renaming a field or a step needs one. Adding a field does not: see `rules/added_fields.py`.
MIGRATIONS: list[Callable[[Stored], Stored]] = []


def latest_version() -> int:
    return len(MIGRATIONS) + 1


def upgrade(data: Stored) -> Stored:
    """A stored state as this version would store it. One from a later version is left alone."""
    version = data.get("version", 1)
    while type(version) is int and 1 <= version < latest_version():
        data = {**MIGRATIONS[version - 1](data), "version": version + 1}
        version += 1
    return data
