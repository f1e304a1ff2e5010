"""Make pictures like a phone's photographs of a drawing, for the benchmark and the tests."""

import cmath
import io
import math
import random
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw, ImageFilter

PEN, RED, PENCIL, BIRO = (28, 26, 34), (190, 38, 40), (150, 150, 155), (40, 55, 150)
CAMERA = "Hedgewitch One"
ASLANT = (0.17 + 0.10j, 0.90 + 0.06j, 0.97 + 0.93j, 0.05 + 0.90j)  # where a page's corners fall
CLOSE = (-0.10 - 0.22j, 1.25 - 0.08j, 1.16 + 1.22j, -0.26 + 1.08j)  # the page fills the picture
Colour = tuple[int, int, int]


def page(width: int, *, ruled: bool = False, squared: bool = False) -> Image.Image:
    paper = Image.new("RGB", (width, width * 4 // 3), "white")
    pen, thick = ImageDraw.Draw(paper), max(width // 700, 1)
    for at in range(width // 30, paper.height, width // 24) if ruled or squared else ():
        pen.line((0, at, width, at), (140, 170, 210), thick)
        if squared:
            pen.line((at, 0, at, paper.height), (140, 170, 210), thick)
    if ruled:
        pen.line((width // 7, 0, width // 7, paper.height), (235, 140, 150), thick)
    return paper


def draw(paper: Image.Image, lines: Sequence[Sequence[complex]], colour: Colour) -> None:
    """By a hand that shakes, on paper with a grain. Points are in widths, from the middle."""
    chance, width = random.Random(1), paper.width
    cover = Image.new("L", paper.size)
    pen = ImageDraw.Draw(cover)
    for line in lines:
        phase = chance.random() * 6
        shaken = [p + 0.0012 * cmath.exp(1j * (phase + i / 4)) for i, p in enumerate(line)]
        points = [(width * (p.real + 0.5), paper.height / 2 + width * p.imag) for p in shaken]
        pen.line(points, 255, max(round(width / 300), 2), joint="curve")
    if colour == PENCIL:
        grain = Image.frombytes("L", paper.size, chance.randbytes(width * paper.height))
        cover = ImageChops.multiply(cover, grain.point(lambda value: 130 + value // 2))
    paper.paste(ImageChops.multiply(paper, Image.new("RGB", paper.size, colour)), mask=cover)


def ring(middle: complex, radius: float) -> list[complex]:
    return [middle + cmath.rect(radius, math.tau * i / 90) for i in range(91)]


def path(*corners: complex) -> list[complex]:
    return [a + (b - a) * i / 30 for a, b in pairwise(corners) for i in range(31)]


def sigil(paper: Image.Image, colour: Colour = PEN, eye: Colour = RED) -> Image.Image:
    """A triangle on a level base, in two rings, with an eye near its top."""
    a, b, c = (cmath.rect(0.26, math.tau * (i / 3 - 0.25)) for i in range(3))
    rays = [path(p * 0.9, p) for p in ring(0, 0.29)[::5]]
    draw(paper, [ring(0, 0.3), ring(0, 0.26), path(a, b, c, a), *rays], colour)
    draw(paper, [ring(-0.07j, 0.06), ring(-0.07j, 0.02)], eye)
    return paper


def photograph(
    paper: Image.Image,
    width: int,
    corners: Sequence[complex] = ASLANT,
    table: Colour = (110, 72, 44),
) -> bytes:
    """A JPEG by lamplight, with a hand's shadow. It lies on its side, and has a location."""
    size, chance = (width, width * 4 // 3), random.Random(2)
    spots = [complex(p.real * size[0], p.imag * size[1]) for p in corners]
    seen = paper.convert("RGBA").transform(
        size, Image.Transform.PERSPECTIVE, _perspective(spots, paper.size), Image.Resampling.BICUBIC
    )
    wood = Image.frombytes("L", (300, 9), chance.randbytes(2700)).point(lambda v: 190 + v // 4)
    scene = ImageChops.multiply(Image.new("RGB", size, table), wood.resize(size).convert("RGB"))
    scene.paste(seen, mask=seen)
    light = Image.linear_gradient("L").point(lambda value: 240 - value // 5)
    shadow = Image.new("L", light.size, 255)
    ImageDraw.Draw(shadow).polygon([(256, 90), (120, 135), (150, 256), (256, 256)], 150)
    light = ImageChops.multiply(light, shadow.filter(ImageFilter.GaussianBlur(3)))
    lamp = Image.merge("RGB", [light.point(lambda v, by=by: v * by) for by in (1, 0.95, 0.84)])
    scene = ImageChops.multiply(scene, lamp.resize(size, Image.Resampling.BILINEAR))
    noise = Image.frombytes("L", size, chance.randbytes(size[0] * size[1])).point(lambda v: v // 24)
    scene = ImageChops.add(scene.filter(ImageFilter.BoxBlur(width / 2500)), noise.convert("RGB"))
    file = io.BytesIO()
    scene.transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", quality=88, exif=exif())
    return file.getvalue()


def exif() -> Image.Exif:
    tags = Image.Exif()
    tags[0x0110], tags[0x0112], tags[0x8825] = CAMERA, 6, {1: "N", 2: (51.0, 10.0, 44.0)}
    return tags


def _perspective(spots: Sequence[complex], size: tuple[int, int]) -> list[float]:
    """Pillow's eight numbers, by Gauss's elimination."""
    rows = []
    for spot, (u, v) in zip(spots, ((0, 0), (size[0], 0), size, (0, size[1])), strict=True):
        x, y = spot.real, spot.imag
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y, u], [0, 0, 0, x, y, 1, -v * x, -v * y, v]]
    for i in range(8):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [term / rows[i][i] for term in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[8] for row in rows]
