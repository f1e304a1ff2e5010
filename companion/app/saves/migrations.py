"""Upgrade a stored state from each format to the next."""

from collections.abc import Callable

from companion.app.saves.upgrade_1_to_2 import Stored, to_format_2

# In order: the first takes a state of format 1 to format 2. A state with no `version` is of 1.
MIGRATIONS: list[Callable[[Stored], Stored]] = [to_format_2]


def latest_version() -> int:
    return len(MIGRATIONS) + 1


def upgrade(data: Stored) -> Stored:
    """A stored state as this version would store it.

    One from a later version is left alone, and so is one that is not what its version stored.
    """
    version = data.get("version", 1)
    try:
        while type(version) is int and 1 <= version < latest_version():
            data = {**MIGRATIONS[version - 1](data), "version": version + 1}
            version += 1
    except (LookupError, TypeError, ValueError, AttributeError):
        pass  # `load_state` refuses it, by its version
    return data
