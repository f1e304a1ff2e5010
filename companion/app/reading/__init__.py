"""Read an open game: its state, its decision and its entries. Nothing here changes it."""
