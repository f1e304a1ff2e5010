"""A general panel for each kind of decision, and special panels for some decisions by id."""
