"""Tell an older wording from a newer or a rival one, with no clock.

Each entry, page and file has a history. Whenever a backup or a restore sees that its digest has
changed, it gets a new version, whose id is made from that digest and from all the versions before.
So a wording that was hidden and then shown again is a third version, and not the first once more.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Newer = Literal["same", "ours", "theirs", "rivals"]

_GONE = "-"  # opens the digest of what has been deleted, before the last digest that it had


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class VersionHistory:
    """What one thing holds now, and the versions that led there."""

    digest: str = ""
    present: tuple[str, ...] = ()  # several, if devices came to the same wording apart
    past: tuple[str, ...] = ()

    @property
    def gone(self) -> bool:
        return self.digest.startswith(_GONE)

    @property
    def last_digest(self) -> str:
        """What it holds, or held before it was deleted."""
        return self.digest.removeprefix(_GONE)

    @property
    def versions(self) -> set[str]:
        return {*self.present, *self.past}

    def holds(self, digest: str | None) -> bool:
        """Whether this is its present state. None stands for being deleted."""
        return self.gone if digest is None else digest == self.digest

    def seen_as(self, digest: str | None) -> "VersionHistory":
        """The history once the thing has been seen with this digest, or seen to be gone."""
        return self if self.holds(digest) else self._followed_by(digest, self.versions)

    def newer(self, theirs: "VersionHistory") -> Newer:
        """Which of two histories has the wording that came after the other's."""
        if self.holds(None if theirs.gone else theirs.digest):
            return "same"
        if self.versions.issuperset(theirs.present):
            return "ours"
        if theirs.versions.issuperset(self.present):
            return "theirs"
        ours_follows = not set(theirs.present).isdisjoint(self.past)
        theirs_follows = not set(self.present).isdisjoint(theirs.past)
        if ours_follows == theirs_follows:
            return "rivals"
        return "ours" if ours_follows else "theirs"

    def merged(self, theirs: "VersionHistory", digest: str | None) -> "VersionHistory":
        """The history after a restore has met theirs, and left the thing with this digest."""
        known = self.versions | theirs.versions
        newest = {"same": (self, theirs), "ours": (self,), "theirs": (theirs,), "rivals": ()}
        standing = [each for each in newest[self.newer(theirs)] if each.holds(digest)]
        present = {version for each in standing for version in each.present}
        present -= {*self.past, *theirs.past}
        if not present:
            return (self if self.digest else theirs)._followed_by(digest, known)
        return VersionHistory(standing[0].digest, _in_order(present), _in_order(known - present))

    def _followed_by(self, digest: str | None, before: Iterable[str]) -> "VersionHistory":
        past, digest = _in_order(before), digest or _GONE + self.last_digest
        return VersionHistory(digest, (digest_of(past, digest)[:10],), past)


def of_unknown_age(digest: str) -> VersionHistory:
    """The history of a wording from a zip that has none. No device's own is taken to follow it."""
    return VersionHistory(digest, (digest_of("unknown", digest)[:10],))


def _in_order(versions: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(versions))
