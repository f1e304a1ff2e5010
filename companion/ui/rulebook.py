"""The rules as the manual gives them."""

import sys

from companion.base import paths

PAGES = {"grimoire": "rules.md", "story": "story.md", "interludes": "interludes.md"}


def text(topic: str = "grimoire") -> str:
    """A page of the rules as Markdown."""
    return (paths.bundled("docs") / PAGES[topic]).read_text(encoding="utf-8")


def show(topic: str = "grimoire") -> None:
    if not sys.stdout.isatty():
        print(text(topic))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console()
    console.print(Markdown(text(topic), hyperlinks=False), width=min(100, console.width))
