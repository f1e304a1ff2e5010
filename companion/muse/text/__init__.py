"""Handle text for the rest of the muse: its keywords, and what is said to a model and by one."""
