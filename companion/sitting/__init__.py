"""One sitting at a game: joins the rules to the other packages, and is the only writer."""
