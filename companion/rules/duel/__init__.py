"""The wizards' duel."""
