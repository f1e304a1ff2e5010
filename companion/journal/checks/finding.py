"""One thing that is amiss in a journals folder."""

from dataclasses import dataclass
from pathlib import Path

from companion.base.messages import joined


@dataclass(frozen=True)
class Finding:
    """One thing that is amiss."""

    kind: str
    what: str
    remedy: str
    game: str | None = None
    path: Path | None = None
    line: int | None = None
    id: str | None = None  # names it to `recover`
    text: str = ""  # the writing at stake

    @property
    def message(self) -> str:
        """What is amiss, and what to do."""
        both = joined(self.what, self.remedy)
        return both.part(both.replace("\n", " ").strip())
