"""Pieces of a page that know their height. Points run right and down from the top left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.generator.renderers.pdf import FACES

BLACK, WHITE, GREY, TINT = "#000000", "#ffffff", "#777777", "#ececf0"
LEADING = 1.25
CELL_PADDING = 4
ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}


class DoesNotFitError(ValueError):
    """Text would overlap other text, or leave its column or its page."""


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    width: float
    text: str
    face: str
    size: float
    colour: str
    bold: bool


@dataclass(frozen=True)
class Box:
    """With no width or no height, it is a rule."""

    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    stroke: str | None = GREY
    dashed: bool = False


@dataclass(frozen=True)
class Block:
    height: float = 0
    marks: tuple[Text | Box, ...] = ()

    def at(self, x: float = 0, y: float = 0) -> "Block":
        marks = tuple(replace(mark, x=mark.x + x, y=mark.y + y) for mark in self.marks)
        return Block(self.height + y, marks)

    def padded(self, padding: float) -> "Block":
        return Block(self.height + 2 * padding, self.at(y=padding).marks)

    def on(self, *boxes: Box) -> "Block":
        return Block(self.height, (*boxes, *self.marks))

    def framed(self, width: float, fill: str | None = None, stroke: str | None = GREY) -> "Block":
        return self.on(Box(0, 0, width, self.height, fill, stroke))


def overlay(*blocks: Block) -> Block:
    marks = tuple(mark for block in blocks for mark in block.marks)
    return Block(max((block.height for block in blocks), default=0), marks)


def stack(*blocks: Block, gap: float = 0) -> Block:
    placed, y = [], 0.0
    for block in blocks:
        if block.height or block.marks:
            placed.append(block.at(y=y))
            y += block.height + gap
    return overlay(*placed)


def rule(width: float, colour: str = GREY, dashed: bool = False) -> Block:
    return Block(0, (Box(0, 0, width, 0, None, colour, dashed),))


@dataclass(frozen=True)
class Pen:
    font: str
    size: float
    is_bold: bool = False
    colour: str = BLACK

    @property
    def face(self) -> str:
        return FACES[self.font][self.is_bold]

    def bold(self, is_bold: bool = True) -> "Pen":
        return replace(self, is_bold=is_bold)

    def scaled(self, factor: float) -> "Pen":
        return replace(self, size=self.size * factor)

    def coloured(self, colour: str) -> "Pen":
        return replace(self, colour=colour)

    def width(self, *texts: str) -> float:
        """That of the widest."""
        return max((stringWidth(text, self.face, self.size) for text in texts), default=0)

    def wrap(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split(" "):
            if lines and self.width(f"{lines[-1]} {word}") <= width + 0.01:
                lines[-1] += f" {word}"
            elif self.width(word) <= width + 0.01:
                lines.append(word)
            else:
                raise DoesNotFitError(f"{word!r} is wider than {width:.0f} pt")
        return lines

    def write(self, texts: str | Iterable[str], width: float, align: str = "left") -> Block:
        paragraphs = [texts] if isinstance(texts, str) else texts
        lines = [line for text in paragraphs if text for line in self.wrap(text, width)]
        marks, step = [], self.size * LEADING
        for n, line in enumerate(lines):
            used = self.width(line)
            x = (width - used) * ALIGNMENTS[align]
            look = (self.face, self.size, self.colour, self.is_bold)
            marks.append(Text(x, n * step, used, line, *look))
        return Block(len(lines) * step, tuple(marks))

    def cell(self, texts: str | Iterable[str], width: float, align: str = "left") -> Block:
        return self.write(texts, width - 2 * CELL_PADDING, align).at(CELL_PADDING)

    def cell_width(self, *texts: str) -> float:
        return self.width(*texts) + 2 * CELL_PADDING


def row(
    cells: Sequence[Block],
    widths: Sequence[float],
    padding: float = 2,
    ruled: bool = False,
    fill: str | None = None,
) -> Block:
    lefts = [sum(widths[:n]) for n in range(len(widths))]
    block = overlay(*(cell.at(x) for cell, x in zip(cells, lefts, strict=True))).padded(padding)
    if ruled:
        block = block.on(*(Box(x, 0, w, block.height) for x, w in zip(lefts, widths, strict=True)))
    return block.framed(sum(widths), fill, None) if fill else block
