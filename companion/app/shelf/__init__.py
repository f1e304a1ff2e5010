"""The player's own books and packs."""
