"""The story as a picture: who and what came up on which nights, and what became of each."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import date
from html import escape

from companion.app.lore.telling_sentences import MentionIndex
from companion.app.reading.game_reader import GameReader
from companion.base.prose import shortened
from companion.rules.grimoire.entity import Entity

_ROWS = 24
_WIDTH, _MARGIN, _ROW, _TOP = 360, 8, 34, 22
_NUMBERED_EVERY = 16  # units of width, at least, between two nights' numbers
_WORD_WIDTH = 26  # of `night`, which stands before the first number
_LONGEST_NAME = 34
# The sign that ends a line, drawn around its own centre.
_CROSS = "M-3.5-3.5l7 7m0-7l-7 7"
_BARS = "M-3-5v10M0-5v10M3-5v10"
_ARROW = "M-4 0h8M1-3.5l3.5 3.5l-3.5 3.5"
_SIGNS = {
    "dead": "M0-7v13M-3.5-3h7",
    "kept": "M-4 0l3 3.5l5.5-8",
    **dict.fromkeys(("away", "given"), _ARROW),
    **dict.fromkeys(("held", "barred"), _BARS),
}


@dataclass(frozen=True)
class ChartRow:
    name: str
    kind: str
    condition: str  # empty for the usual one
    mentions: tuple[int, ...]  # the entries that name it or led to its name, counted from 0
    changed: int | None  # the entry at which its condition changed
    nights: tuple[int, ...]  # on which it came up, counted from 1


@dataclass(frozen=True)
class StoryChart:
    entries: int
    nights: tuple[tuple[int, int], ...]  # the number of each, with its first entry
    rows: tuple[ChartRow, ...]  # in the order in which they came into the story


def story_chart(
    game: GameReader,
    left_out: Container[str] = (),
    numbers: Mapping[date, int] | None = None,
    most: int = _ROWS,
) -> StoryChart:
    """Made of public names and public entries. It has those who mattered most.

    A book gives the ids of the entries that are `left_out`, and its own `numbers` of the nights.
    """
    with game.lock:
        view = game.public_table()
        entries = [e for e in game.public_entries() if e.prose.strip() and e.id not in left_out]
    firsts: dict[date, int] = {}
    for at, entry in enumerate(entries):
        firsts.setdefault(entry.night, at)
    numbers, index = numbers or {n: at for at, n in enumerate(firsts, 1)}, MentionIndex(entries)
    origins = {e.about["prompt"]: at for at, e in enumerate(entries) if e.about.get("prompt")}
    turns = [entry.about.get("turn", 0) for entry in entries]

    def row(entity: Entity) -> ChartRow:
        origin = [origins[entity.prompt]] if entity.prompt in origins else []
        mentions, changed = tuple(sorted({*origin, *index.of(entity)})), None
        if entity.condition and mentions:
            since = next((at for at, turn in enumerate(turns) if turn >= entity.since), None)
            that_turn = (at for at in mentions if turns[at] == entity.since)
            changed = max(mentions[0], len(entries) - 1 if since is None else since, *that_turn)
            changed = changed if entity.since else mentions[-1]  # an old save does not say when
        dates = dict.fromkeys(entries[at].night for at in mentions)
        nights = tuple(numbers[night] for night in dates if night in numbers)
        return ChartRow(entity.name, entity.kind, entity.condition, mentions, changed, nights)

    rows = [row(each) for each in view.entities if each.name and not each.retired]
    rows = [each for each in rows if each.mentions]
    rows.sort(key=lambda each: (not each.condition, -len(each.mentions)))
    shown = sorted(rows[:most], key=lambda each: each.mentions[0])
    starts = tuple((numbers[night], at) for night, at in firsts.items() if night in numbers)
    return StoryChart(len(entries), starts, tuple(shown))


def chart_svg(
    chart: StoryChart, ink: str = "currentColor", red: str = "#9b2d1f", *, on_paper: bool = False
) -> str:
    """A line for each row, with a dot at each mention. After a change the dots are hollow.

    `on_paper` it has a white ground and nothing transparent, which a printer would refuse.
    """
    height = _TOP + _ROW * len(chart.rows) + 4
    step = (_WIDTH - 2 * _MARGIN) / max(chart.entries, 1)
    parts, numbered = [], -float(_NUMBERED_EVERY)
    parts += [f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>'] if on_paper else []
    rule = 'stroke="#ddd" stroke-width="1"' if on_paper else f'stroke="{ink}" opacity=".14"'
    faint = 'fill="#555"' if on_paper else 'opacity=".75"'
    line = 'stroke="#888" stroke-width="1"' if on_paper else f'stroke="{ink}" opacity=".55"'
    for number, first in chart.nights:
        x = _MARGIN + first * step
        if x - numbered >= _NUMBERED_EVERY:
            label = f"night {number}" if numbered < 0 else str(number)
            numbered = x + _WORD_WIDTH if numbered < 0 else x
            parts.append(
                f'<path d="M{x:.1f} 4V{height}" {rule}/>'
                f'<text x="{x + 3:.1f}" y="13" font-size="11" {faint}>{label}</text>'
            )
    for at, row in enumerate(chart.rows):
        parts.append(_row_svg(row, _TOP + _ROW * at + 25, step, ink, red, line))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" fill="{ink}" '
        f'font-family="EB Garamond, serif" aria-hidden="true">{"".join(parts)}</svg>'
    )


def _row_svg(row: ChartRow, y: int, step: float, ink: str, red: str, line: str) -> str:
    def x(entry: int) -> int:
        return round(_MARGIN + (entry + 0.5) * step)

    start, end = x(row.mentions[0]), _WIDTH - _MARGIN if row.changed is None else x(row.changed)
    is_late = start > _WIDTH * 0.45
    fate = f'<tspan class="fate" fill="{red}" font-style="italic">&#160;{row.condition}</tspan>'
    parts = [
        f'<text x="{_WIDTH - _MARGIN if is_late else start - 3}" y="{y - 9}" font-size="14" '
        f'text-anchor="{"end" if is_late else "start"}">'
        f"{escape(shortened(row.name, _LONGEST_NAME))}{fate if row.condition else ''}</text>",
        f'<path d="M{start} {y}H{end}" {line}/>',
    ]
    for dot in sorted(set(map(x, row.mentions))):
        after = f' fill="none" stroke="{ink}" stroke-width="1"' if dot > end else ""
        if row.changed is None or abs(dot - end) > 3:
            parts.append(f'<circle cx="{dot}" cy="{y}" r="2.3"{after}/>')
    if row.changed is not None:
        parts.append(
            f'<path class="sign" transform="translate({end} {y})" fill="none" stroke="{red}" '
            f'stroke-width="1.6" stroke-linecap="round" d="{_SIGNS.get(row.condition, _CROSS)}"/>'
        )
    return "".join(parts)
