"""Print data as one line of JSON."""

import json
from datetime import date
from pathlib import PurePath

from companion.ui.remedies import worded


def print_json(data: object) -> None:
    print(json.dumps(_jsonable(data)), flush=True)


def _jsonable(value: object) -> object:
    """Dates and paths become text, and remedies name their commands."""
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return worded(value) if isinstance(value, str | PurePath) else value
