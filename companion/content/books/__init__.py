"""Books, and the words of power drawn from them."""
