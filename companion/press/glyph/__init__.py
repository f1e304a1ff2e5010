"""A spell's glyph: one geometry, drawn as SVG and in the terminal."""
