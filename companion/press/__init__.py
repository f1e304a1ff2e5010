"""Glyphs, and the book in PDF, EPUB, HTML and Markdown."""
