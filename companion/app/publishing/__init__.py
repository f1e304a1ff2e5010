"""Make a game into a book, a card, or a journal to read in the browser."""
