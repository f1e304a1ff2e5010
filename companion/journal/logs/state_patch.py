"""Find the difference between two JSON values, and apply it.

A patch is a list of changes. Each begins with a path of keys and indexes:

    [["story", "act"], 2]           set a value
    [["asking"]]                    delete a key
    [["deck"], 0, 1, ["7H", "2C"]]  replace the items from index 0 up to index 1

JSON Patch says the same at half as much length again, which would take a move past 1.5 KB.
"""

from typing import Any

KeyPath = list[str | int]
Patch = list[list[Any]]


def difference(old: Any, new: Any, path: KeyPath | None = None) -> Patch:
    """The patch that turns `old` into `new`. `path` is where they lie in the whole value."""
    path = path or []
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        patch: Patch = [[[*path, key]] for key in old if key not in new]
        for key, value in new.items():
            if key not in old:
                patch.append([[*path, key], value])
            elif old[key] != value:
                patch += difference(old[key], value, [*path, key])
        return patch
    if isinstance(old, list) and isinstance(new, list):
        return _list_difference(old, new, path)
    return [[path, new]]


def _list_difference(old: list[Any], new: list[Any], path: KeyPath) -> Patch:
    """One replacement of what lies between their common beginning and their common end."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    if old_end == new_end == start + 1:
        return difference(old[start], new[start], [*path, start])
    return [[path, start, old_end, new[start:new_end]]]


def patched(value: Any, patch: Patch) -> Any:
    """A new value, which shares all that is unchanged with the old. Neither may be modified."""
    for path, *change in patch:
        value = _changed(value, path, change)
    return value


def _changed(value: Any, path: KeyPath, change: list[Any]) -> Any:
    """A copy of a value, with one change of a patch made at a path inside it."""
    if not path:
        if len(change) == 1:
            return change[0]
        start, end, items = change
        return [*value[:start], *items, *value[end:]]
    key, rest, copy = path[0], path[1:], value.copy()
    if rest or len(change) > 1:
        copy[key] = _changed(value[key], rest, change)
    elif change:
        copy[key] = change[0]
    else:
        del copy[key]
    return copy


def without_overwritten(first: Patch, second: Patch) -> Patch:
    """The first of two patches in a row, less its changes within what the second sets anew."""
    set_anew = [path for path, *change in second if len(change) == 1]
    return [
        change
        for change in first
        if not any(path == change[0][: len(path)] for path in set_anew if _keys_only(path))
    ]


def _keys_only(path: KeyPath) -> bool:
    """Whether a path has no list index, which may mean another item after the first patch."""
    return all(isinstance(step, str) for step in path)
