"""What a reader takes from a file, before anything is laid out or any table is looked for."""

from itertools import accumulate

from msgspec import Struct

from rnsr_pipeline.model.document import Box, Cell, Grid, Heading
from rnsr_pipeline.model.geometry import Strokes, Word, displayed, mirror_image

PAGES_A_RUN = 25  # laid out together, whether a long file is read on one core or on many


class _Block(Struct, array_like=True, tag=True):
    pass


class Title(_Block):
    text: str
    level: int


class Paragraph(_Block):
    text: str
    breaks: tuple[int, ...] = ()  # as a page's

    @classmethod
    def of_row(cls, cells: list[Cell], mark: str = "") -> "Paragraph":
        starts = accumulate((len(cell.text) + 2 for cell in cells), initial=0)
        breaks = [
            start + at for cell, start in zip(cells, starts, strict=False) for at in cell.breaks
        ]
        return cls("  ".join(cell.text for cell in cells) + mark, tuple(breaks))


class Deletion(_Block):
    """Deleted or struck-out text. It is written last on its page, and cannot be quoted."""

    text: str


class Hidden(_Block):
    """Text that a reader of the page would not see. It is set apart as a deletion is."""

    text: str


class Furniture(_Block):
    """What the layout of a page adds to its wording, such as line numbers. It is set apart too."""

    name: str
    text: str


class Cells(_Block):
    """A table that the format itself marks out, in reading order."""

    cells: list[Cell]
    header_rows: int | None = None


class SheetRows(_Block):
    """The filled cells of a sheet, which may hold titles, notes and several tables."""

    rows: list[list[Cell]]


class PlacedWords(_Block):
    """Words that run in one direction, and the page's drawing, turned so that they are upright."""

    words: list[Word]
    strokes: Strokes
    turns: int = 0  # quarter turns from the page as displayed
    corner: tuple[float, float] = (0, 0)  # the displayed page's top left
    mirrored: bool = False  # so that a page that is read from the right is laid out as any other

    def displayed(self, box: Box) -> Box:
        return displayed(mirror_image(box) if self.mirrored else box, self.turns, self.corner)


class Typewritten(_Block):
    """A whole page of plain text, which is kept as it is."""

    text: str


class MarkedUp(_Block):
    """A whole page that is kept as it is, with the tables and headings that its markup gives."""

    text: str
    grids: list[Grid] = []
    headings: list[Heading] = []


SetApart = Deletion | Hidden | Furniture
Block = Title | Paragraph | SetApart | Cells | SheetRows | PlacedWords | Typewritten | MarkedUp


class TaggedCell(Struct, array_like=True):
    """A cell as a tagged PDF's structure gives it."""

    row: int
    col: int
    row_span: int
    col_span: int
    is_heading: bool
    boxes: list[Box]  # of its text, among the upright words of the page's main direction


class PageContent(Struct):
    number: int
    extractor: str
    blocks: list[Block]
    gap: str | None = None  # why the page was not read properly
    is_scan: bool = False  # it has to be, or was, transcribed from a picture
    tagged: list[list[TaggedCell]] = []  # the tables that its structure tree names
    has_ocr_layer: bool = False  # it is a picture, with text that some other program read from it

    @property
    def wording(self) -> str:
        """All that it says, with no layout."""
        return " ".join(map(_wording, self.blocks))


class Content(Struct):
    pages: list[PageContent]
    title: str = ""  # if the format states one
    bookmarks: list[Heading] = []
    runs: list[int] = []  # a long PDF's pages are stored apart, in runs that start at these


def _wording(block: Block) -> str:
    match block:
        case PlacedWords():
            return "".join([" " * (not word.attached) + word.text for word in block.words]).strip()
        case Cells():
            return " ".join(cell.text for cell in block.cells)
        case SheetRows():
            return " ".join(cell.text for row in block.rows for cell in row)
    return block.text
