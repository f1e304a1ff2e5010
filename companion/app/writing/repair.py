"""Check a journals folder, and bring back writing that is on no page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from companion.app.saves.outline import outline
from companion.app.saves.states import load_state
from companion.app.writing import branch_choice, places
from companion.base.errors import UserError
from companion.base.limits import ENTRY_LIMIT
from companion.base.messages import joined, remedy
from companion.base.progress import Progress
from companion.base.prose import parse, public
from companion.journal.checks import check
from companion.journal.checks.check import NOTICES
from companion.journal.checks.finding import Finding
from companion.journal.checks.missing_writing import saved_blocks
from companion.journal.drafts import Drafts
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.logs.log import Fork
from companion.journal.logs.log_lines import NoteLine
from companion.journal.pages.entry_format import Block

# Some of these are defined in packages that front ends may not import.
__all__ = [
    "NOTICES",
    "Finding",
    "Fork",
    "Repair",
    "choose",
    "chosen",
    "forget",
    "fork_of",
    "mend",
    "survey",
]

# What recovery sets right. For damage and ahead, it only notes that the player knows.
_MENDABLE = ("fork", "unfinished", "missing", "draft", "damage", "ahead", "conflict")
_FORGETTABLE = ("missing", "deleted", "draft", "waiting", "homeless", "oversize")


class Repair:
    """Finds what is amiss with one game, or with a whole folder, and sets it right."""

    def __init__(self, folder: Folder, game: str | None, night: date) -> None:
        self._folder, self._game, self._night = folder, game, night

    def check(self, progress: Progress | None = None) -> list[Finding]:
        """Everything that is amiss. This changes nothing."""
        return survey(self._folder, self._game, progress)

    def mend(self, finding: Finding) -> str:
        """Set right one of the findings that are `chosen`, and say what was done."""
        return mend(self._folder, finding, self._night)

    def forget(self, finding: Finding) -> str:
        return forget(self._folder, finding)

    def choose_branch(self, found: Sequence[Finding], branch: str) -> tuple[Finding, str]:
        return choose(self._folder, found, branch, self._night)

    def go_on_from(self, game: str, branch: str) -> str:
        """Choose a branch of a game that is known to be forked, and say what was done."""
        return _go_on_from(self._folder, game, branch, self._night)


def survey(
    folder: Folder, game: str | None = None, progress: Progress | None = None
) -> list[Finding]:
    """Everything amiss with the files, and every game whose state the rules cannot take up."""
    found = check.survey(folder, game, progress)
    for summary in folder.games():
        if game in (None, summary.id):
            try:
                load_state(summary.state, summary.id)
            except UserError as error:
                path = folder.path / "games" / summary.id
                found.append(check.finding_from("unreadable", error, summary.id, path))
    return found


def chosen(found: Sequence[Finding], ids: Sequence[str], *, forgetting: bool) -> list[Finding]:
    """The findings to act on: those named, or else all that can be set right."""
    able = [each for each in found if each.kind in (_FORGETTABLE if forgetting else _MENDABLE)]
    for name in ids:
        if not any(each.id == name for each in able):
            why = next((each.message for each in found if each.id == name), None)
            raise UserError(why or joined(f"Nothing has the id {name}.", remedy("list-findings")))
    return [each for each in able if not ids or each.id in ids]


def fork_of(folder: Folder, finding: Finding) -> Fork:
    """The fork that a finding tells of."""
    return Fork(finding.message, finding.game or "", folder.log(finding.game or "").branches())


def choose(
    folder: Folder, found: Sequence[Finding], branch: str, night: date
) -> tuple[Finding, str]:
    """Go on from one branch of whichever forked game has it."""
    stuck = [each for each in found if each.kind in ("fork", "unsynced")]
    heads = {head.id: each for each in stuck for head in fork_of(folder, each).branches}
    if branch not in heads:
        advice = f"Choose {' or '.join(heads)}." if heads else "No game needs one chosen."
        raise UserError(f"There is no branch {branch}. {advice}")
    return heads[branch], _go_on_from(folder, heads[branch].game or "", branch, night)


def _go_on_from(folder: Folder, game: str, branch: str, night: date) -> str:
    journal, listed = branch_choice.go_on_from(folder, game, branch, night)
    said = f"{journal.id} goes on from {branch}. All that was written stays."
    if listed:
        said += (
            " The names, promises and goals of the other branch are in tonight’s journal, as "
            f"private text under “{branch_choice.HEADING}”."
        )
    return said


def mend(folder: Folder, finding: Finding, night: date) -> str:
    """Set one finding right, and say what was done. Only a git conflict changes a page."""
    journal = _open(folder, finding)
    if finding.kind == "unfinished":
        if journal.unfinished:
            raise UserError(journal.unfinished)
        return "An interrupted save is finished."
    if finding.kind == "missing":
        return _restore(journal, finding)
    if finding.kind == "conflict":
        return _resolve(journal, finding)
    if finding.kind == "draft":
        return _file_draft(journal, finding, night)
    if finding.kind == "damage":
        _add_log_note(journal, "damage", finding.id)
        return (
            f"Line {finding.line} of {finding.path} is left as it is, and passed over from now on."
        )
    _add_log_note(journal, "ahead", *journal.strays())
    return f"The writing on {finding.path} that is not in the log stays part of the journal."


def forget(folder: Folder, finding: Finding) -> str:
    """Stop offering a draft or a missing entry."""
    if finding.kind in ("missing", "deleted"):
        journal = _open(folder, finding)
        _add_log_note(journal, "forgotten", finding.id)
        journal.prune()
        return f"Entry {finding.id} counts as deleted from now on."
    if finding.kind == "homeless" and finding.id == finding.game:
        for draft in Drafts(finding.game or "").all("saved"):
            draft.remove()
        return f"The copies of {finding.game} are deleted."
    _delete_draft(finding)
    return f"Draft {finding.id} is deleted."


def _open(folder: Folder, finding: Finding) -> Journal:
    """The finding's game, at any head: writing can be brought back before a fork is settled."""
    log = folder.log(finding.game or "")
    head = log.heads[0] if log.heads else log.head()
    journal = Journal(folder.catalogue, log, head, folder.host)
    journal.finish()
    return journal


def _add_log_note(journal: Journal, kind: str, *names: str | None) -> None:
    with journal.writing():
        journal.log.add(NoteLine(kind, tuple(filter(None, names))))


def _restore(journal: Journal, finding: Finding) -> str:
    _, save = saved_blocks(journal)[finding.id or ""]
    ((record, block),) = save.blocks
    if record.id in journal.log.records:
        with journal.writing():
            page: object = journal.restore(save.title, save.blocks)
    else:
        about = {"kind": "free", "turn": outline(journal.head.state).turn, "recovered": True}
        journal.restore_to_log(save.title, record, replace(block, about=about))
        page = journal.tonight(record.night)
    return f"{f'“{block.heading}”' if block.heading else 'A note'} is back on {page}."


def _resolve(journal: Journal, finding: Finding) -> str:
    from companion.journal.pages.git_conflicts import resolve

    assert finding.path is not None
    with journal.writing():
        backup = resolve(finding.path, journal.drafts.folder / "conflicts")
    return (
        f"{finding.path} now holds the writing of both sides, and is ready to commit. "
        f"As it was before, it is kept in {backup}."
    )


def _file_draft(journal: Journal, finding: Finding, night: date) -> str:
    """Put a draft on tonight's page: under its prompt, if that is known."""
    state = outline(journal.head.state)
    title = public(state.wizard).strip() or state.kind.title()
    about = {"kind": "free", "turn": state.turn, "recovered": True}
    block, amends = Block("A recovered draft", asked=True, about=about), None
    draft = next((each for each in journal.unsaved_drafts() if each.path == finding.path), None)
    save = draft.pending_save() if draft else None
    for record, refused in save.blocks if save else ():
        if refused.prose:
            block = replace(block, heading=f"Recovered · {refused.heading}", prompt=refused.prompt)
            amends = record.amends or None
    entries = journal.entries()
    begun = [each for each in entries if draft and places.entry_key(each.id) == draft.key]
    entry, text = check.answer_in(finding.text, begun or entries)
    entry = begun[0] if begun else entry
    if entry:
        block, amends = replace(block, heading=entry.heading, prompt=entry.prompt), entry.id
    for prose in _within_limit(text):
        journal.add(
            replace(block, prose=prose), night=night, title=title, amends=amends, rewords=False
        )
    _delete_draft(finding)
    return f"A draft is now on {journal.tonight(night)}."


def _within_limit(text: str) -> Iterator[str]:
    """A text in as many entries as it needs, parted between lines or words where it can be."""
    most = ENTRY_LIMIT // 4 - 8
    while len(text.encode()) > ENTRY_LIMIT:
        cut = text.rfind("\n", 1, most) + 1 or text.rfind(" ", 1, most) + 1 or most
        cuts_private_text = any(span.start < cut < span.end for span in parse(text).private)
        yield text[:cut]
        text = f"%%{text[cut:]}" if cuts_private_text else text[cut:]
    yield text


def _delete_draft(finding: Finding) -> None:
    """Delete a draft, and those beside it that say no more."""
    for draft in Drafts(finding.game or "").oversize():
        if draft.path == finding.path:
            draft.remove()
    words = " ".join(finding.text.split())
    drafts = Drafts(finding.game or "").all("md", "saving")
    key = next((draft.key for draft in drafts if draft.path == finding.path), None)
    for draft in drafts:
        if draft.key == key and words.startswith(" ".join(draft.text().split())):
            draft.remove()
