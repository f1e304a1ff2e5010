"""The JSON front end, for scripts."""
