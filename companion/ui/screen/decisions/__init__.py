"""A panel for each kind of decision, and a finer one for those that we know by name."""
