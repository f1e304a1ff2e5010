"""Begin games, and make the moves that a front end joins into one."""
