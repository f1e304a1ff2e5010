"""Write the book's model as PDF, EPUB, HTML, Markdown, a vault, a card or forum text."""
