"""Rivals, and the simulator's players. They see only a view."""
