"""Find what is amiss with a journals folder."""
