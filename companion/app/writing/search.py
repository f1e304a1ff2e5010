"""Search the journals: what `Library.search` runs, and the hits that it gives."""

from companion.journal.search.search_index import Hit, search

# Some of these are defined in packages that front ends may not import.
__all__ = ["Hit", "search"]
