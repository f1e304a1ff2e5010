"""A player's Markdown as a tree, and the typography that is applied to that tree."""
