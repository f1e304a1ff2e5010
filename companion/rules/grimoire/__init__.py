"""GRIMOIRE itself: its state, and the steps that change it."""
