"""What every package above needs: errors, folders, files, settings and the player's text."""
