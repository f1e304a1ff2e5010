"""Draw a spell's glyph: one geometry, as SVG and as text."""
