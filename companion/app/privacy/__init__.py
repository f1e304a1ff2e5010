"""What of a game is public: only what stands, unhidden, in the present wording of an entry.

The game keeps no copy of the player's words, so nothing here has to recognise a secret. What a
prompt took from an entry is looked for again at each use, and is left out if it is not found.
"""
