"""Small operations on pictures that Pillow does not have, or has only slowly."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from PIL import Image, ImageChops, ImageFilter, ImageMath

_RUN = re.compile(rb"[^\0]+")
Pick = Callable[[Image.Image, Image.Image], Image.Image]


def shrunk(picture: Image.Image, longest: int) -> Image.Image:
    by = longest / max(picture.size)
    size = (max(round(picture.width * by), 1), max(round(picture.height * by), 1))
    return picture.resize(size, Image.Resampling.HAMMING, reducing_gap=1) if by < 1 else picture


def above(grey: Image.Image, level: float) -> Image.Image:
    return grey.point([255 if value > level else 0 for value in range(256)])


def percentile(grey: Image.Image, share: float, mask: Image.Image | None = None) -> int:
    counts = list(accumulate(grey.histogram(mask)))
    return next(level for level, count in enumerate(counts) if count >= counts[-1] * share)


def _spread(picture: Image.Image, across: int, down: int, pick: Pick) -> Image.Image:
    """The most, or the least, within so many pixels. Each step reaches up to twice as far."""
    for x, y, reach in ((1, 0, across), (0, 1, down)):
        done = 0
        while done < reach:
            step = min(done + 1, reach - done)
            for way in (step, -step):
                moved = picture.copy()
                moved.paste(picture, (way * x, way * y))
                picture = pick(picture, moved)
            done += step
    return picture


def dilated(picture: Image.Image, across: int, down: int) -> Image.Image:
    return _spread(picture, across, down, ImageChops.lighter)


def eroded(picture: Image.Image, across: int, down: int) -> Image.Image:
    return _spread(picture, across, down, ImageChops.darker)


def blank_paper(picture: Image.Image) -> Image.Image:
    """A small picture of the paper as it is lit, with every line closed over."""
    small = shrunk(picture, 600).filter(ImageFilter.BoxBlur(1))
    return eroded(dilated(small, 11, 11), 11, 11)


def darkness(grey: Image.Image) -> Image.Image:
    """How much of the light each pixel holds back, whatever shadow it lies in.

    No shadow is taken to be deeper than a third of the light, so a broad blot stays ink.
    """
    paper = blank_paper(grey)
    least = max(percentile(paper, 0.9) // 3, 1)
    paper = paper.point([max(value, least) for value in range(256)])
    dark: Image.Image = ImageMath.lambda_eval(
        lambda given: given["convert"](255 - given["grey"] * 255 / given["paper"], "L"),
        grey=grey,
        paper=paper.resize(grey.size, Image.Resampling.BILINEAR),
    )
    return dark


@dataclass(frozen=True)
class Blob:
    """Pixels that touch."""

    runs: list[tuple[int, int, int]]  # a row, and where the blob begins and ends in it

    @cached_property
    def area(self) -> int:
        return sum(end - start for _, start, end in self.runs)

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        rows, starts, ends = zip(*self.runs, strict=True)
        return min(starts), min(rows), max(ends), max(rows) + 1

    @cached_property
    def middle(self) -> complex:
        sums = (complex((a + b) / 2, row + 0.5) * (b - a) for row, a, b in self.runs)
        return sum(sums) / self.area

    @property
    def span(self) -> int:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)


def blobs(mask: Image.Image) -> list[Blob]:
    """The largest first."""
    data, width = mask.tobytes(), mask.width
    runs: list[tuple[int, int, int]] = []
    parents: list[int] = []

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    over = 0  # the first run of the row above that may still touch one of this row
    for row in range(mask.height):
        first = len(runs)
        for found in _RUN.finditer(data[row * width : (row + 1) * width]):
            start, end = found.span()
            parents.append(len(runs))
            while over < first and runs[over][2] < start:
                over += 1
            for other in range(over, first):
                if runs[other][1] > end:
                    break
                parents[root(other)] = len(runs)
            runs.append((row, start, end))
        over = first
    joined = defaultdict(list)
    for number, run in enumerate(runs):
        joined[root(number)].append(run)
    return sorted(map(Blob, joined.values()), key=lambda blob: -blob.area)
