"""The panels that are no decision of the game: the welcome, the journal, the settings."""
