"""A player's Markdown as a tree, with a printer's quotation marks and footnotes."""
