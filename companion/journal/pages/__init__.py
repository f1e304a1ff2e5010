"""The Markdown pages, which are the truth for prose: find, parse, merge and append to them."""
