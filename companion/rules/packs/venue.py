"""Where brunch is taken, and how a standing is spoken of there. The fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# What is said of one point, of two, and of more.
_STANDINGS = {
    "adept": ("rather Adept", "a known Adept", "an Adept of the first water"),
    "charlatan": ("something of a Charlatan", "a known Charlatan", "a thundering Charlatan"),
    "arcane": ("a little Arcane", "decidedly Arcane", "too Arcane to sit next to"),
    "mundane": ("a little Mundane", "decidedly Mundane", "as Mundane as a turnip"),
}


@dataclass(frozen=True)
class Venue:
    """By default it is the published one. A location may word its own."""

    name: str = "the Greasy Grimoire"
    tower: str = "Wizard Tower"  # where wizards are talked about; it follows `at`
    standings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"Brunch at {self.name}"

    def wordings(self, points: Mapping[str, int]) -> dict[str, str]:
        """What is said here of each kind of net points that a wizard has."""
        wordings = _STANDINGS | dict(self.standings)
        return {kind: wordings[kind][min(n, 3) - 1] for kind, n in points.items() if n}

    def standing(self, points: Mapping[str, int]) -> str:
        """Net points as `a known Adept, and a little Mundane`. It is empty if there are none."""
        return ", and ".join(self.wordings(points).values())
