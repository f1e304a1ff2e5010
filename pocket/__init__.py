"""Build the site on which the whole game runs inside a browser. See docs/pocket.md."""
