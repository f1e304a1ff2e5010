"""What the press needs of Typst, wherever Typst runs.

Only plain data crosses this interface. The press is handed a `Typesetter`, or None if there is
none, and never asks where it is running.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

# Follows the name of what cannot be made without a typesetter, as in "A PDF needs Typst, ...".
NEEDS_TYPST = "needs Typst, which is not installed (there is none for Windows on ARM)"


class TypesettingError(Exception):
    """Typst could not compile a document. The message is Typst's own."""


@dataclass(frozen=True)
class FontSources:
    """Where fonts come from, besides those that Typst has built in, such as DejaVu Sans Mono."""

    folders: tuple[Path, ...] = ()
    system: bool = False  # also the device's own, which are slow to list; there may be none


@dataclass(frozen=True)
class AvailableFont:
    """One style of one family."""

    family: str
    style: str  # normal, italic or oblique
    weight: int  # 400 is regular, and 700 bold
    path: Path
    index: int = 0  # which font in that file, if it holds several


@dataclass(frozen=True)
class TypstDocument:
    """All that one compilation may read."""

    files: Mapping[str, bytes]  # by name, with no folders; a `.ttf` among them is loaded as a font
    main: str  # the name of the file to compile
    inputs: Mapping[str, str] = field(default_factory=dict)  # Typst's `sys.inputs`
    fonts: FontSources = FontSources()


class Typesetter(Protocol):
    @property
    def has_system_fonts(self) -> bool:
        """Whether a font that the player installs is used. If not, a few are fetched instead."""
        ...

    def pdf(self, document: TypstDocument, *, tagged: bool = True) -> bytes:
        """`tagged` adds the structure that screen readers use. Raises `TypesettingError`."""
        ...

    def png_pages(self, document: TypstDocument, *, ppi: int) -> list[bytes]:
        """A PNG of each page, at so many pixels to the inch. Raises `TypesettingError`."""
        ...

    def available_fonts(self, fonts: FontSources) -> list[AvailableFont]:
        """The fonts that have a file, which the press may open to see what they can shape."""
        ...

    def missing_characters(self, characters: set[str], fonts: FontSources) -> set[str]:
        """Those that no font has, which Typst would print as a box without any warning."""
        ...
