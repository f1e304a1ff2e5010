"""The wizard's sheet, and the friends and foes in their four slots."""
