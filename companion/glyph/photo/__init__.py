"""Lift the ink from a photograph or a scan of a drawing. Only this package is slow to load."""
