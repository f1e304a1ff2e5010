"""[House] A located game: which prompt is dealt, and what the game remembers."""
