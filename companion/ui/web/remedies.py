"""Word the remedies of errors and notices as links to the pages that do them."""

from collections.abc import Mapping

from markupsafe import Markup

from companion.app.publishing.journal_html import suited
from companion.base.messages import REMEDIES, joined

_REPAIR = '<a href="/repair">{}</a>'.format
_SETTINGS = '<a href="/settings#muse">{}</a>'.format
_SHELF = '<a href="/shelf">{}</a>'.format

LINKS = {
    "game-over": '<a class="button" href="/new">Begin another</a>',
    "interlude-over": '<a class="button" href="/new/{kind}">Begin another</a>',
    "begin-game": '<a class="button" href="/new">Begin one</a>',
    "open-last-folder": (
        "Your last game lies in {folder}. To go on with it, start the companion again with "
        '<code>grimoire web --journals "{folder}"</code>.'
    ),
    "see-games": '<a class="button" href="/games">See your games</a>',
    "list-games": '<a class="button" href="/games">See your games</a>',
    "list-main-games": '<a class="button" href="/games">See your games</a>',
    "recover": f"{_REPAIR('Bring it back')}.",
    "recover-elsewhere": f"Wait for it to sync, or {_REPAIR('recover it')} where you wrote it.",
    "forget-entry": f"If you deleted it yourself, {_REPAIR('have it forgotten')}.",
    "finish-save": f"{_REPAIR('Finish it')}, or play on.",
    "file-draft": f"{_REPAIR('Put it on tonight’s page')}, or throw it away.",
    "draft-kept": f"Your text is {_REPAIR('kept as a draft')}.",
    "list-findings": f"{_REPAIR('Check again')}.",
    "accept-damage": f"Restore the file from a backup, or {_REPAIR('accept this')}.",
    "see-check": f"{_REPAIR('See how to bring it back')}.",
    "resolve-conflict": (
        f"Both sides are read. {_REPAIR('Resolve it here')}; deleting the marks by hand can join "
        "two entries."
    ),
    "oversize-draft": f"Take what you want from it in an editor, and {_REPAIR('give it up')}.",
    "begin-anyway": 'If it is lost for good, <a href="/new">begin a new game</a>; the pages stay.',
    "accept-ahead": f"If no log is to come, {_REPAIR('accept this')}; the writing stays.",
    "accept-lost-log": f"If that log is lost for good, {_REPAIR('go on without it')}.",
    "choose-branch": f"{_REPAIR('Choose where to go on from')}.",
    "export-elsewhere": "Check that the disk has room, and try again.",
    "export-html": "Nothing is lost. Choose a web page, which also prints.",
    "see-withheld": '<a href="/g/{game}/withheld">See where, and why</a>.',
    "list-books": f"{_SHELF('See the shelf')}.",
    "add-book-again": f"Take it off {_SHELF('the shelf')}, and add the book again.",
    "new-pack": '<a href="/shelf/starter.zip" download>Begin from the starter pack</a>.',
    "name-pack-folder": (
        'Choose the files that do, or <a href="/shelf/starter.zip" download>begin from the '
        "starter pack</a>."
    ),
    "replace-pack": "Tick the box to replace it, or give this one another name.",
    "check-pack": f"Mend the pack, {_SHELF('add it again')}, and play on.",
    "more-pack-faults": "There are {count} more.",
    "muse-on": f"{_SETTINGS('Turn it on')}.",
    "muse-setup": f"{_SETTINGS('Set one up')}.",
    "muse-setup-again": f"{_SETTINGS('Set the muse up again')}.",
    "muse-delete-model": f"Delete that folder and {_SETTINGS('set the muse up again')}.",
}
# Inside a browser, where a player can reach no file by its path.
POCKET_LINKS = LINKS | {
    "send-report": '<a href="/keeping/report">Download the report</a>, and send it to the project.',
}


def linked(message: object, links: Mapping[str, str] = LINKS) -> Markup:
    """Any text, message or error as HTML. A remedy that has no link here stays as it is."""
    if isinstance(message, Markup):
        return message
    whole = joined(message)
    html = str(suited(whole))
    for each in whole.remedies:
        if each.code in links:
            before, found, after = html.rpartition(suited(each.worded(REMEDIES)))
            if found:
                html = before + str(Markup(links[each.code]).format(**each.facts)) + after
    return Markup(html)
