"""Lore as the pages have it: its links, its sentences, its sources and suggestions for it."""
