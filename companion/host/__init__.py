"""What differs from one place where the game runs to another, behind one interface."""
