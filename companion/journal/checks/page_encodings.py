"""Name the pages whose letters may have been misread, because they are not sound Unicode."""

from collections.abc import Iterator

from companion.journal.checks.finding import Finding
from companion.journal.journal import Journal
from companion.journal.pages.page_catalogue import Catalogue


def in_folder(catalogue: Catalogue) -> Iterator[Finding]:
    """A finding for each such page or note in the folder, whichever game it belongs to."""
    for name, encoding in sorted(catalogue.doubtful_encodings().items()):
        yield _finding(catalogue, name, encoding)


def in_game(journal: Journal) -> Iterator[Finding]:
    """A finding for each such page that holds this game's writing."""
    catalogue, pages = journal.catalogue, journal.reading().pages
    catalogue.refresh(thoroughly=True)  # a page that is saved in place does not change its folder
    for name, encoding in sorted(catalogue.doubtful_encodings().items()):
        if name in pages:
            yield _finding(catalogue, name, encoding, journal.id)


def _finding(catalogue: Catalogue, name: str, encoding: str, game: str | None = None) -> Finding:
    if encoding.startswith("utf"):
        what = f"{name} has damaged characters, which are shown as \ufffd."
        advice = "Type them again, and save it as UTF-8."
    else:
        what = f"{name} is not in UTF-8. It is read as {encoding}, so some letters may be wrong."
        advice = "Open it in the program that wrote it, and save it as UTF-8."
    return Finding("encoding", what, advice, game, catalogue.root / name)
