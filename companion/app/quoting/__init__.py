"""Find the player's own sentences in the public entries, and put them into prompts."""
