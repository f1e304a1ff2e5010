"""Merge another copy of a journals folder into this one. Nothing here writes a page or a log."""
