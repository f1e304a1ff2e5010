"""Gather a game's entries from the blocks on its pages."""
