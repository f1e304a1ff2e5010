"""A game's logs, which are the truth for its mechanics."""
