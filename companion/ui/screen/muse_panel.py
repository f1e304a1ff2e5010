"""The muse, in a panel beside the page. It thinks in a thread, so typing never waits for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from companion.app.quoting.muse_mark import appended, marked
from companion.app.session import Session
from companion.base.errors import CompanionError
from companion.base.progress import Cancelled
from companion.base.prose import in_quotes, shortened
from companion.ui import phrases
from companion.ui.screen.background_task import BackgroundTask
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    clickable,
    flow,
    padded,
    rule,
    stacked,
    styled,
    wrap,
)
from companion.ui.screen.panel import Key, Panel, PanelHost, ScrollWindow

if TYPE_CHECKING:
    from companion.app.muse.game_muse import Consent, Muse, Passage


@dataclass(frozen=True)
class MuseOffer:
    """One thing that the muse shows: a question, an idea for a spell, or a passage."""

    text: str
    title: str = ""
    takeable: bool = True  # a passage of the player's own is only shown
    take: Callable[[str], str] | None = None  # makes the new draft, if not by adding to its end


def _quotation(passage: "Passage") -> MuseOffer:
    title = " · ".join(filter(None, (phrases.day(passage.night), passage.heading)))
    return MuseOffer(in_quotes(passage.text), title, takeable=False)


class MusePanel:
    """The muse's replies, `beside` a panel with an editor. Tab moves the focus between the two."""

    def __init__(
        self, host: PanelHost, session: Session, beside: Panel, prompt: str, spell: bool
    ) -> None:
        self.beside = beside
        self._host, self._session, self._prompt, self._spell = host, session, prompt, spell
        self._focused = False
        self._task, self._window = BackgroundTask(host), ScrollWindow()
        self._offers: list[MuseOffer] = []
        self._note = ""
        self._large_on_offer = False
        self._last_name = ""  # the last of the lore and the cast that the page names
        self._consent: Consent | None = None
        self._repeat_request: Callable[[], None] = self.ask
        self._muse: Muse | None = None
        self._request_token = object()

    @property
    def focused(self) -> bool:
        return self._focused and self._host.top is self.beside

    def ask(self, *, large: bool = False) -> None:
        """Ask for questions on the draft, or for ideas if it describes a spell."""
        assert self.beside.buffer is not None
        draft = self.beside.buffer.text

        def work(muse: "Muse", each: Callable[[MuseOffer], None]) -> tuple[list[MuseOffer], str]:
            if self._spell and (spell := muse.spell_at_hand()):
                found = muse.spell(
                    *spell,
                    self._task.progress,
                    lambda idea: each(MuseOffer(idea.effect, idea.name)),
                    large=large,
                )
                self._large_on_offer = found.large_on_offer
                return [MuseOffer(idea.effect, idea.name) for idea in found.ideas], found.note
            asked = muse.ask(self._prompt, draft, self._task.progress, lambda q: each(MuseOffer(q)))
            return [MuseOffer(question) for question in asked.questions], asked.note

        self._consult(partial(self.ask, large=large), "The muse is thinking", work)

    def recall(self, query: str = "") -> None:
        """Look for earlier passages that bear on `query`, or else on the prompt or the draft."""
        assert self.beside.buffer is not None
        query = query or self._prompt or self.beside.buffer.text

        def work(muse: "Muse", _: object) -> tuple[list[MuseOffer], str]:
            found = muse.recall(query, self._task.progress)
            offers = list(map(_quotation, found.passages))
            return offers, found.note if offers else "Nothing written so far bears on this."

        self._consult(lambda: self.recall(query), "The muse is leafing back", work)

    def reread(self) -> None:
        """Look for contradictions and loose threads."""
        assert self.beside.buffer is not None
        draft = self.beside.buffer.text

        def work(muse: "Muse", _: object) -> tuple[list[MuseOffer], str]:
            found, offers = muse.reread(self._prompt, draft, self._task.progress), []
            for finding in found.findings:
                offers.append(MuseOffer(finding.question, phrases.FINDINGS[finding.kind], False))
                offers += map(_quotation, finding.quotes)
            return offers, found.note

        self._consult(self.reread, "The muse is rereading", work)

    def fit(self) -> None:
        """Offer the prompt recast around the player's story. The first stays on the page."""
        assert self.beside.buffer is not None
        draft = self.beside.buffer.text

        def work(muse: "Muse", _: object) -> tuple[list[MuseOffer], str]:
            found = muse.fit(self._prompt, draft, self._task.progress)
            offer = MuseOffer(found.fitted, "Fitted to your story", take=found.heading)
            return [offer], "The card, the choices and the costs stay."

        self._consult(self.fit, "The muse is thinking", work)

    def cancel(self) -> None:
        """Stop the request that is running, and ignore whatever it still sends."""
        self._task.drop()
        self._request_token = object()
        if self._muse:
            self._muse.cancel()

    def _consult(
        self,
        again: Callable[[], None],
        doing: str,
        work: Callable[["Muse", Callable[[MuseOffer], None]], tuple[list[MuseOffer], str]],
    ) -> None:
        """Run `work` in the background, in place of any earlier request.

        It may show offers one by one through its callback, and it returns them all, with a note. If
        the muse needs the player's consent first, `again` is called once they have answered.
        """
        self.cancel()
        self._repeat_request, self._offers, self._note, self._consent = again, [], "", None
        self._window, token = ScrollWindow(), self._request_token
        written = f"{self._prompt}\n\n{self.beside.buffer.text if self.beside.buffer else ''}"

        def each(offer: MuseOffer) -> None:
            if token is self._request_token:
                self._offers = [*self._offers, offer]
                self._host.app.call_later(self._host.redraw)

        def in_background() -> tuple[list[MuseOffer], str]:
            self._muse = self._session.muse
            self._last_name = self._muse.last_named(written)
            try:
                return work(self._muse, each) if token is self._request_token else ([], "")
            except Cancelled:
                return [], ""

        self._task.run(doing, in_background, self._answered, self._failed)

    def _answered(self, answer: tuple[list[MuseOffer], str]) -> None:
        self._offers, self._note = answer

    def _failed(self, error: CompanionError) -> None:
        self._consent = getattr(error, "consent", None)
        self._note = "" if self._consent else error.message

    def _answer_consent(self, agreed: bool) -> None:
        assert self._muse is not None and self._consent is not None
        self._muse.decide(self._consent, agreed)
        self._focused = False
        self._repeat_request()

    def _add_to_draft(self, offer: MuseOffer) -> None:
        assert self.beside.buffer is not None
        muse, draft = self._session.muse, self.beside.buffer.text
        if offer.take:
            self._host.editor.rewrite(offer.take(draft))
        else:
            taken = muse.take_idea(offer.title, offer.text) if offer.title else marked(offer.text)
            self._host.editor.rewrite(appended(draft, taken))
        self._host.dismiss_muse()

    def keys(self) -> list[Key]:
        if self._consent:
            keys = [
                Key("y", "Yes", lambda: self._answer_consent(True)),
                Key("n", "No", lambda: self._answer_consent(False)),
            ]
        else:
            offers = [offer for offer in self._offers if offer.takeable]
            label = "Take" if len(offers) > 1 else "Keep it"
            keys = [
                Key(str(n), label, partial(self._add_to_draft, offer))
                for n, offer in enumerate(offers, 1)
            ]
            keys += [Key("a ctrl+n", "Ask again", self.ask), Key("r", "Recall", self.recall)]
            if name := self._last_name:
                known = partial(self.recall, f"What do I know about {name}?")
                keys.append(Key("k", f"All on {shortened(name, 18)}", known))
            if self._muse and self._muse.can_reread:
                keys.append(Key("c", "Reread", self.reread))
                if self._prompt and not self._spell:
                    keys.append(Key("f", "Fit it to my story", self.fit))
            if self._large_on_offer:
                keys.append(Key("l", "Large model", partial(self.ask, large=True)))
        return [*keys, Key("tab", "Write on", None), Key("escape", "Close", None)]

    def claims(self, key: str) -> bool:
        """Whether a key is the muse's, wherever the cursor is."""
        mine = key in ("tab", "escape") or key.startswith("muse:") or key.endswith(":right")
        scrolls = self._focused and key in ("up", "down", "pageup", "pagedown")
        return self._host.top is self.beside and (mine or scrolls)

    def press(self, key: str) -> None:
        key = key.removeprefix("muse:").removesuffix(":right")
        if key == "tab":
            self._focused = not self._focused
        elif key == "escape":
            self._host.dismiss_muse()
        elif do := next((k.do for k in self.keys() if k.first == key), None):
            do()
        else:
            self._window.press(key, arrows=True)

    def paint(self, width: int, height: int) -> Lines:
        blocks = []
        for number, offer in enumerate(self._offers, 1):
            lead = (f"{number} " if offer.takeable else "", "key")
            title = styled(offer.title, style="strong" if offer.takeable else "soft")
            block = wrap(title, width, lead) if offer.title else []
            indent = " " * len(lead[0]) if offer.title else lead
            blocks.append(block + wrap(styled(offer.text, style="muse"), width, indent))
        if consent := self._consent:
            blocks += [
                wrap(styled(consent.in_full), width),
                wrap(styled(consent.question, style="title"), width),
            ]
            if consent.sample:
                blocks.append(
                    wrap(styled(("This would go: ", "soft"), (consent.sample, "quote")), width)
                )
        if self._task.busy:
            blocks.append(self._task.paint(width))
        if self._note:
            blocks.append(wrap(styled(self._note, style="soft"), width))
        hints = self._hints(width)
        room = height - len(hints) - 3
        body = self._window.cut(stacked(blocks), width, room)
        title = rule("▸ The muse" if self._focused else "The muse", width)
        return padded([title, BLANK, *body, BLANK, *hints], height)

    def _hints(self, width: int) -> Lines:
        lead = (
            [] if self._focused else [clickable(styled(("Tab", "key"), (", then:", "soft")), "tab")]
        )
        hints = [
            clickable(styled((key.shown, "key"), (f" {key.label}", "soft")), f"muse:{key.first}")
            for key in self.keys()
            if self._focused or key.first != "tab"
        ]
        return lead + flow(hints, width, "  ")
