"""What brunch and the duel share: seats, dice, and working through a move."""
