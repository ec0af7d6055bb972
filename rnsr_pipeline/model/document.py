"""A document once it is laid out: the text of its pages, with its grids and headings."""

from typing import Literal

from msgspec import Struct

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left corner of the page as displayed."""

RowKind = Literal["header", "section", "item", "total", "carried", "adjustment", "part", "memo"]
MOST_PARTS = 1_000_000  # chunks, sections or tables of one document, which has so many ids
LONGEST_TITLE = 200  # characters, of a table's


class Unreadable(Exception):
    """A file cannot be read. The message is the cause, in words for the user."""


class Piece(Struct, array_like=True, gc=False):
    """A phrase of a page's text, and where it is printed when the page is turned upright."""

    char_start: int
    char_end: int
    x0: float
    x1: float
    base: float
    size: float
    bold: bool
    opens_box: bool = False  # it stands in the top left corner of a ruled box


class PrintedPage(Struct):
    """Where the text of a page with geometry stands. Text that runs another way is left out."""

    number: int
    pieces: list[Piece]
    turns: int  # quarter turns from the page as displayed
    corner: tuple[float, float]  # the displayed page's top left
    char_end: int = 0  # of that text; form fields, comments and stamps follow


class Cell(Struct, array_like=True, gc=False):
    row: int
    col: int
    text: str
    row_span: int = 1
    col_span: int = 1
    page: int = 1
    char_start: int = 0
    char_end: int = 0
    box: Box | None = None
    unmarked: str | None = None  # the text without its raised footnote marks, if it has any
    bold: bool = False
    overlined: bool = False  # a rule is drawn just above, as over a total
    exact: bool = False  # a stored number that we wrote out, with a decimal point
    sheet_row: int = 0  # its address: the row as numbered in its sheet, and the column's letters
    sheet_column: str = ""
    hidden: bool = False
    formula: str = ""  # "sum" or "statistic", if it is worked out from its own column alone
    indent: int = 0  # in levels, where the format states them
    in_full: bool = False  # a sheet's number that is only displayed in thousands or millions
    breaks: tuple[int, ...] = ()  # where its later lines start, in a format with no geometry
    pieces: tuple[Piece, ...] = ()  # of its own text, until it is written on a page

    @property
    def plain(self) -> str:
        return self.text if self.unmarked is None else self.unmarked


class Region(Struct, array_like=True):
    """The part of one page that a table takes up."""

    page: int
    char_start: int
    char_end: int
    box: Box | None = None
    turns: int = 0  # quarter turns, anticlockwise, that bring the displayed table upright


class Grid(Struct):
    """A table as printed, before anything is known about what its cells mean."""

    cells: list[Cell]
    header_rows: int
    regions: list[Region]
    extractor: str
    title: str = ""
    preamble: str = ""  # the lines just above, where "in millions" is often said
    strays: list[str] = []  # numbers inside the region that reached no cell
    repeated_headers: list[int] = []  # rows that repeat the header on a later page
    fragment: bool = False  # a table only if it continues one from the page before
    kinds: dict[int, RowKind] = {}  # of rows, as a reviewer has set them or a total proves them
    doubts: list[str] = []  # other readings that were nearly as likely, in words for the user
    continues: tuple[int, int] | None = None  # the page and first character of its previous part

    @property
    def width(self) -> int:
        return max([cell.col + cell.col_span for cell in self.cells])

    @property
    def height(self) -> int:
        return max([cell.row + cell.row_span for cell in self.cells])


class Heading(Struct, array_like=True):
    title: str
    level: int  # lower is more important; levels need not be consecutive
    page: int
    char_start: int
    size: float = 0.0  # of its type, if it is only a line that stands out, and has no level yet
    bold: bool = False


class Page(Struct):
    number: int
    text: str
    extractor: str
    gap: str | None = None  # why the page was not read properly
    is_scan: bool = False  # it has to be, or was, transcribed from a picture
    deleted_from: int | None = None  # where deleted and hidden text, which comes last, begins
    body_size: float = 0.0  # of most of its type, if it has geometry
    breaks: list[int] = []  # where lines start within cells, which are written on one line
    has_ocr_layer: bool = False  # it is a picture, with text that some other program read from it
    second_reading: Literal["taken", "declined"] | None = None  # of a page that had a text layer


class Document(Struct):
    pages: list[Page]
    grids: list[Grid] = []
    headings: list[Heading] = []
    title: str = ""  # if the format states one
    bookmarks: list[Heading] = []
    printed: list[PrintedPage] = []

    @classmethod
    def joined(cls, parts: list["Document"]) -> "Document":
        whole = cls([])
        for part in parts:
            whole.pages += part.pages
            whole.grids += part.grids
            whole.headings += part.headings
            whole.bookmarks += part.bookmarks
            whole.printed += part.printed
        return whole

    def extend(self, other: "Document") -> None:
        """Add pages, in the place of any that have the same numbers."""
        new = {page.number for page in other.pages}
        pages = [page for page in self.pages if page.number not in new] + other.pages
        grids = [grid for grid in self.grids if grid.regions[0].page not in new] + other.grids
        headings = [h for h in self.headings if h.page not in new] + other.headings
        self.printed = [page for page in self.printed if page.number not in new] + other.printed
        self.pages = sorted(pages, key=lambda page: page.number)
        self.grids = sorted(grids, key=lambda grid: grid.regions[0].page)
        self.headings = sorted(headings, key=lambda heading: heading.page)


class Pages(Struct):
    """A stored document, read without its grids."""

    pages: list[Page]


class Member(Struct):
    """A file inside an archive or a message."""

    name: str
    data: bytes = b""
    error: str | None = None
    skipped: str | None = None  # why it is left unread on purpose
