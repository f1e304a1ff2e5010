"""Back up all that is the player's as one file, and merge such a file into a journals folder."""
