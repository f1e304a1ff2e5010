"""Prompt packs, rulesets, books and words of power."""
