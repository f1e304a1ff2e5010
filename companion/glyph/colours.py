"""The colours of every glyph, seal and drawing."""

INK = "#211b17"
RED_INK = "#9b2318"
PAPER = "#f8f2e4"
