"""Call the muse for a game, with only what is public of it."""
