"""Spells: opened, built, completed or failed, and drawn."""
