"""Brunch at the Greasy Grimoire: the bluffing game."""
