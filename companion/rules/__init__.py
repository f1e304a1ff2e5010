"""The three games. Pure: the standard library only, and no I/O."""
