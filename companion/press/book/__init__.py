"""Compose the model of the book from a manuscript: what goes where."""
