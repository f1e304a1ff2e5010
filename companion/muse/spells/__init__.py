"""Suggest a spell's name and effect, from its words of power seen through its lens."""
