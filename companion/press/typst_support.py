"""Tell whether Typst is installed. It has no build for Windows on ARM."""

from importlib.util import find_spec

LACKING = "needs Typst, which is not installed (there is none for Windows on ARM)"


def installed() -> bool:
    return find_spec("typst") is not None
