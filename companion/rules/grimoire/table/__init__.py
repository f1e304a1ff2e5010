"""A turn at the table: its actions, the deck, Quests, odds and interludes."""
