"""Mark the fields that a stored state has gained since format 1."""

# As in `field(default=0, metadata=ADDED)`. Such a field is stored only when it differs from its
# default, so a game that does not use it is stored exactly as before, and the drafts that are
# keyed by its states are still found. Its default is therefore part of the format.
ADDED = {"added": True}
