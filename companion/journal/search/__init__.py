"""The index of every page in a journals folder."""
