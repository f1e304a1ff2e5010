"""List the books, packs, locations and rulesets that a form may name."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property

from companion.app.library import Library
from companion.app.shelf.books import Book
from companion.app.shelf.packs import PackSummary
from companion.app.story.locations import LocationSummary
from companion.base.errors import UserError


@dataclass
class FormChoices:
    """What a page lets the player choose among. Nothing else is taken from a form."""

    library: Library

    @cached_property
    def books(self) -> list[Book]:
        return self.library.books.all()

    @cached_property
    def packs(self) -> list[PackSummary]:
        """The packs that the player has added."""
        return self.library.packs.added()

    @cached_property
    def locations(self) -> dict[str, LocationSummary]:
        return {each.id: each for each in self.library.locations()}

    @cached_property
    def rules(self) -> dict[str, str]:
        """Each ruleset's description. The player's own is there if the settings name one."""
        found = {ruleset.name: ruleset.description for ruleset in self.library.packs.rulesets()}
        return found if self.library.settings.rules in found else found | {"": "Your own ruleset."}

    def checked(self, what: str, id: str) -> str:
        """Return `id` if it is empty or on offer as "rules", "location" or "book". Else raise."""
        known: dict[str, Callable[[], Container[str]]] = {
            "rules": lambda: self.rules,
            "location": lambda: self.locations,
            "book": lambda: [book.id for book in self.books],
        }
        if id and id not in known[what]():
            raise UserError(f"That choice of {what} is not on offer here. Choose from the list.")
        return id
