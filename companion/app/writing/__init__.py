"""The player's writing on its way to a page: drafts, pictures, corrections, search and repair."""
