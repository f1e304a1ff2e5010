"""What a merge would do to the files, and the counts that tell the player of it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FileChange:
    """One file to write or to remove."""

    name: str
    data: bytes | None = None  # what it is to hold; or else
    copies: tuple[str, ...] = ()  # the backup's file that it copies, or several logs in a row
    displaces: bool = False  # the file that is there has something that the new one lacks
    aside: bool = False  # it goes among what is set aside, and not into the folder

    @property
    def removes(self) -> bool:
        return self.data is None and not self.copies


@dataclass
class MergeCounts:
    """An entry here is one with words in it, or a note of the player's own."""

    games: list[str] = field(default_factory=list)  # that are new
    played: list[str] = field(default_factory=list)  # that were here, and gain moves or entries
    entries: int = 0  # that are new
    words: int = 0  # in those
    reworded: int = 0  # entries that take the backup's newer wording
    rivals: list[str] = field(default_factory=list)  # pages on which two wordings are kept
    undecided: list[str] = field(default_factory=list)  # ours stays, and theirs is set aside
    files: int = 0  # pictures, drafts, books and the like that are new or newer
    removed_entries: int = 0  # that were deleted on the other side
    removed_files: int = 0
    left_out_entries: int = 0  # that were deleted here, and stay so
    left_out_files: int = 0
