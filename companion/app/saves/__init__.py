"""Stored states. No other package looks inside one."""
