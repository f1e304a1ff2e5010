"""The story around the moves: the recap, scenes, the oracle, locations and heirlooms."""
