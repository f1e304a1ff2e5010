"""The pages. To add some, write a module with its `routes`, and name it here."""

from companion.ui.web.pages import (
    backup,
    book,
    book_cover,
    brunch,
    contents,
    devices,
    export,
    files,
    games,
    generator,
    glossary,
    jobs,
    journal,
    lore,
    muse,
    oracle,
    pad,
    paper,
    play,
    repair,
    settings,
    shelf,
    table,
    worlds,
    writing,
)

_MODULES = (
    *(play, writing, files, table, lore, oracle, journal, muse, export, games),
    *(contents, generator, shelf, settings, devices, repair, backup, jobs),
    *(pad, paper, brunch, glossary, book, book_cover, worlds),
)
ROUTES = [route for module in _MODULES for route in module.routes.all]
