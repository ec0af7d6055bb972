"""The table of lines, a row at a time."""

from decimal import Decimal

from tests.generator.invoices.model import Line
from tests.generator.invoices.printing import TEXT_COLUMNS, Printing
from tests.generator.invoices.renderers.pdf.blocks import (
    BLACK,
    TINT,
    WHITE,
    Block,
    Box,
    DoesNotFitError,
    Pen,
    overlay,
    row,
    rule,
    stack,
)

NARROWEST_DESCRIPTION = 125


class ItemTable:
    def __init__(self, text: Printing, pen: Pen, width: float):
        self.text, self.layout, self.pen, self.width = text, text.layout, pen, width
        self.columns = text.columns()
        self.widths = self._column_widths()
        self.lefts = {
            column: sum(self.widths[other] for other in self.columns[:n])
            for n, column in enumerate(self.columns)
        }
        self.has_verticals = self.layout.rulings in ("grid", "vertical")

    def header(self) -> Block:
        style, accent = self.layout.header_style, self.layout.accent
        pen = self.pen.bold().coloured(WHITE if style == "filled" else BLACK)
        cells = [self._cell(pen, column, self.text.heading(column)) for column in self.columns]
        fill = {"filled": accent, "tinted": TINT}.get(style)
        ruled = self.has_verticals or style == "boxed_apart"
        block = row(cells, list(self.widths.values()), 3, ruled, fill)
        if style == "boxed_apart":
            return stack(block, Block(7), rule(self.width) if self.has_verticals else Block())
        return stack(block, rule(self.width, accent)) if style == "underlined" else block

    def rows(self) -> list[Block]:
        return [
            self._ruled(self._record(line, cells).padded(self._padding(line)), shaded=n % 2 == 1)
            for n, (line, cells) in enumerate(self.text.records())
        ]

    def carried(self, key: str, amount: Decimal) -> Block:
        """A running total at the foot or the top of a page."""
        pen = self.pen.bold()
        label = pen.cell(self.text.word(key), self.lefts["amount"], "right")
        figure = self._cell(pen, "amount", self.text.line_money(amount))
        return overlay(label, figure.at(self.lefts["amount"])).padded(4)

    def end(self, blank_height: float = 0) -> Block:
        """The closing rule, under empty columns such as a printed form has."""
        blank = self._ruled(Block(blank_height)) if blank_height else Block()
        is_open = self.layout.rulings == "none" and self.layout.header_style == "plain"
        return blank if is_open else stack(blank, rule(self.width))

    def _column_widths(self) -> dict[str, float]:
        text, bold = self.text, self.pen.bold()
        records = [cells for _, cells in text.records()]
        wrap_headings = self.layout.pick("wrap headings", (True, False)) or len(self.columns) > 6
        widths = {}
        for column in self.columns:
            heading = text.heading(column)
            texts = [cells[column] for cells in records]
            texts += heading.split(" ") if wrap_headings else [heading]
            if column == "amount":
                texts.append(text.line_money(sum(abs(line.amount) for line in text.invoice.lines)))
            widths[column] = 0 if column == "description" else bold.cell_width(*texts) + 2
        spare = self.width - sum(widths.values()) - NARROWEST_DESCRIPTION
        if spare < 0:
            raise DoesNotFitError("the figures leave no room for the description")
        extra = min(spare / 2 / len(widths), self.layout.pick("column gap", (4, 14, 30)))
        widths = {column: width + extra for column, width in widths.items()}
        widths["description"] += self.width - sum(widths.values())
        return widths

    def _cell(self, pen: Pen, column: str, text: str) -> Block:
        align = "left" if column in TEXT_COLUMNS else "right"
        if column == "quantity":
            align = self.layout.pick("quantity align", ("right", "right", "centre"))
        return pen.cell(text, self.widths[column], align)

    def _padding(self, line: Line) -> float:
        """Records of several lines need a gap, or their figures could belong to a neighbour."""
        is_simple = self.layout.figures_at == "first" and not line.notes
        return self.layout.row_padding if is_simple else max(self.layout.row_padding, 4)

    def _record(self, line: Line, cells: dict[str, str]) -> Block:
        figures_at, left = self.layout.figures_at, self.lefts["description"]
        narrow = self.widths["description"]
        wide = narrow if self.has_verticals else max(narrow, self.lefts["amount"] - left)
        title_pen = self.pen.bold(self.layout.pick("bold items", (True, False, False, False)))
        note_pen = self.pen.scaled(self.layout.pick("note size", (0.85, 1)))
        words = title_pen.cell(line.description, wide if figures_at == "below" else narrow)
        notes = note_pen.cell(line.notes, wide if self.layout.wide_notes else narrow)
        if not self.layout.wide_notes and figures_at != "below":
            words, notes = stack(words, notes), Block()
        last = words.height - self.pen.write("0", narrow).height
        drops = {"last": last, "middle": last / 2, "below": words.height}
        placed = []
        for column in self.columns:
            if column == "description":
                placed.append(words.at(left))
                continue
            drop = drops.get(figures_at, 0)
            if column in TEXT_COLUMNS and column != "unit" and self.lefts[column] < left:
                drop = 0
            elif column == "amount" and figures_at == "staggered":
                drop = last
            cell = self._cell(self.pen, column, cells[column])
            placed.append(cell.at(self.lefts[column], max(drop, 0)))
        return stack(overlay(*placed), notes.at(left))

    def _ruled(self, block: Block, shaded: bool = False) -> Block:
        rulings = self.layout.rulings
        if self.has_verticals:
            edges = (*self.lefts.values(), self.width)
            block = block.on(*(Box(x, 0, 0, block.height) for x in edges))
        if rulings == "grid":
            return stack(rule(self.width), block, rule(self.width))
        if rulings == "horizontal":
            return stack(block, rule(self.width))
        return block.framed(self.width, TINT, None) if rulings == "shaded" and shaded else block
