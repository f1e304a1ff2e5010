"""Word the remedies of errors and notices as commands to type."""

from collections.abc import Mapping

from companion.base.messages import joined

COMMANDS = {
    "game-over": "Begin another with `grimoire new`.",
    "interlude-over": "Begin another with `grimoire {kind}`.",
    "begin-game": "Begin one with `grimoire`.",
    "open-last-folder": (
        'Your last game lies in {folder}: go on with `grimoire --journals "{folder}"`.'
    ),
    "see-games": "See `grimoire games`.",
    "list-games": "`grimoire games` lists them.",
    "list-main-games": "`grimoire games` lists those.",
    "inherit-or-book": "Give --inherit or --book.",
    "head-moved": (
        "This game was played on in another terminal or on another machine meanwhile, so this"
        " move is refused."
    ),
    "close-other": (
        "Another terminal is stuck in the middle of saving this game. Close it and try again."
    ),
    "folder-moved": "Put it back, or use --journals to say where.",
    "drafts-folder-moved": (
        "If its journals folder has moved, put it back or name it with --journals."
    ),
    "recover": "`grimoire recover` brings it back.",
    "recover-elsewhere": "Wait for it to sync, or run `grimoire recover` where you wrote it.",
    "forget-entry": "If you deleted it yourself, run `grimoire recover --forget {id}`.",
    "finish-save": "`grimoire recover`, or playing on, finishes it.",
    "file-draft": (
        "`grimoire recover` puts it on tonight's; `grimoire recover --forget {id}` throws it away."
    ),
    "draft-kept": "Your text is kept as a draft: `grimoire recover` shows it.",
    "list-findings": "`grimoire recover --list` shows them.",
    "see-check": "`grimoire check` says how to bring it back.",
    "resolve-conflict": (
        "Both sides are read. `grimoire recover` resolves it; deleting the marks by hand can join"
        " two entries."
    ),
    "oversize-draft": (
        "Take what you want from it in an editor; `grimoire recover --forget {id}` deletes it."
    ),
    "begin-anyway": "If it is lost for good, `grimoire new` begins another game; the pages stay.",
    "accept-damage": "Restore the file from a backup, or run `grimoire recover` to accept this.",
    "accept-ahead": "If no log is to come, `grimoire recover` accepts this; the writing stays.",
    "accept-lost-log": (
        "If that log is lost for good, run `grimoire recover --game {game} --branch {branch}`."
    ),
    "choose-branch": (
        "Choose a branch with `grimoire recover --game {game} --branch ID`, where ID is {ways}."
    ),
    "replace-export": "Replace it with --force, or name another with -o.",
    "export-elsewhere": "Close any program that has it open, or name another place with -o.",
    "export-volumes": "Make it two volumes, with --until and --since.",
    "export-html": "Nothing is lost; `--format html` makes a book that also prints.",
    "see-withheld": "`grimoire withheld --game {game}` says where, and why.",
    "name-export": "Name another with -o.",
    "name-export-file": "Name a file with -o.",
    "list-books": "Check the name; `grimoire books` lists the shelf.",
    "add-book-again": "Run `grimoire books remove {book}`, and add the book again.",
    "new-pack": "`grimoire packs new` begins one.",
    "name-pack-folder": "Name the folder that does, or begin one with `grimoire packs new`.",
    "replace-pack": "Give --replace to write over it, or another --name.",
    "check-pack": "`grimoire packs check` names it; mend it, and play on.",
    "more-pack-faults": "`grimoire packs check` lists {count} more.",
    "muse-on": "`grimoire settings muse on` brings it back.",
    "muse-setup": "`grimoire muse setup` sets one up.",
    "muse-consent": "To agree, run `grimoire muse setup`.",
    "muse-resume": "Ask again, or run `grimoire muse setup`: it goes on from where it stopped.",
    "muse-setup-again": "Run `grimoire muse setup` again.",
    "muse-delete-model": "Delete that folder and run `grimoire muse setup`.",
    "send-report": "The report is in {path}; please send it to the project.",
    "one-worker": "Try `--workers 1`.",
}


def worded(message: object, wordings: Mapping[str, str] = COMMANDS) -> str:
    """Any text, message or error, with its remedies in a front end's own words."""
    return message if type(message) is str else joined(message).worded(wordings)
