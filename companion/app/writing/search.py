"""Search the journals: what `Library.search` runs, and the hits that it gives."""

from companion.journal.search.search_index import Hit, search

__all__ = ["Hit", "search"]
