"""Keep the words of an entry that is left out of the book from coming back in a later prompt."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from companion.app.privacy.public_entries import PublicEntries
from companion.app.privacy.released_pages import without_copy
from companion.app.quoting.quotations import spellings
from companion.base.prose import parse
from companion.base.prose.quotations import quoted_in
from companion.journal.entries.entry import Entry


def without_quotations_of(
    left_out: Set[str], entries: Sequence[Entry], public: PublicEntries
) -> list[Entry]:
    """Some of the `public` entries, whose prompts no longer quote those `left_out`.

    A prompt's links say what it quotes. Releases 1.0 and 1.1 wrote copies, which go if their words
    stand only in entries that are left out.
    """
    linked = public.prompts_without(left_out) if left_out else {}
    gone: list[str] = []  # the prose so far of those that are left out

    def is_gone(quotation: str) -> bool:
        def stands_in(lines: Iterable[str]) -> bool:
            return any(form in line for line in lines for form in forms)

        forms = spellings(quotation)
        kept = (parse(each.prose).line for each in entries if each.id not in left_out)
        return stands_in(gone) and not stands_in(kept)

    def paragraph(text: str, kind: str) -> str:
        for quotation in filter(is_gone, quoted_in(text)):
            text = without_copy(text, quotation, kind)
        return text

    shown = []
    for entry in entries:
        if entry.id in linked:
            entry = replace(entry, prompt=linked[entry.id])
        elif gone and "“" in entry.prompt:
            kind = entry.about.get("kind", "")
            paragraphs = (paragraph(each, kind) for each in entry.prompt.split("\n\n"))
            entry = replace(entry, prompt="\n\n".join(filter(None, paragraphs)))
        if entry.id in left_out:
            gone.append(parse(entry.prose).line)
        shown.append(entry)
    return shown
