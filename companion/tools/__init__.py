"""Tools that need no saved game: the simulator and the spell generator."""
