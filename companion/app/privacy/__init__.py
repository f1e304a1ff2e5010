"""Work out what of a game is public: only what stands, unhidden, in an entry's present wording.

The game keeps no copy of the player's words, so nothing here has to recognise a secret. What a
prompt took from an entry is looked for again at each use, and is left out if it is not found.

Words "stand" if they are in the public prose now. Those that do not are "withheld" wherever the
game repeated them. A name or a quotation that the game put into its own lines is "woven" in.

Start at `public_text`, which gives a `public_game.PublicGame` for the present moment. That joins
the rest: `public_prose` (the player's text), `game_lines` (headings, prompts and notes),
`lore_names`, `typed_facts` and `words_of_power`.
"""
