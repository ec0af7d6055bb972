"""Flow a document's blocks over sheets of A4 or Letter paper."""

from reportlab.lib.pagesizes import A4, LETTER

from tests.generator.invoices.model import ZERO
from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers.pdf import foot, head
from tests.generator.invoices.renderers.pdf.blocks import Block, Pen, overlay, stack
from tests.generator.invoices.renderers.pdf.drawing import Page
from tests.generator.invoices.renderers.pdf.items import ItemTable

GAP = 14
PAGE_NUMBER_HEIGHT = 16
FORM_BODY_HEIGHT = 170


class Flow:
    """The bodies of the pages so far."""

    def __init__(self, first_head: Block, later_head: Block, height: float):
        self.bodies, self.later_head, self.height = [first_head], later_head, height

    @property
    def room(self) -> float:
        return self.height - self.bodies[-1].height

    def turn_page(self) -> None:
        self.bodies.append(self.later_head)

    def put(self, block: Block) -> None:
        self.bodies[-1] = stack(self.bodies[-1], block)

    def put_whole(self, block: Block, at_bottom: bool = False) -> None:
        """Put it after a gap, on the next page if it does not fit on this one."""
        if block.height + GAP > self.room:
            self.turn_page()
        self.put(block.at(y=max(GAP, self.room - block.height) if at_bottom else GAP))


def sheet_pages(text: Printing, pen: Pen) -> list[Page]:
    layout, margin = text.layout, text.layout.margin
    paper_width, paper_height = LETTER if text.invoice.locale == "en-US" else A4
    width = paper_width - 2 * margin
    footer = foot.footer(text, pen, width)
    footer_top = paper_height - 24 - footer.height
    body_height = footer_top - PAGE_NUMBER_HEIGHT - 6 - margin
    flow = Flow(head.first_head(text, pen, width), head.later_head(text, pen, width), body_height)
    totals = foot.totals_and_taxes(text, pen, width)
    if layout.totals_place == "top":
        flow.put_whole(totals)
    put_lines(flow, ItemTable(text, pen, width))
    if layout.totals_place != "top":
        flow.put_whole(totals)
    for block in foot.closing(text, pen, width):
        flow.put_whole(block)
    if (slip := foot.payment_slip(text, pen, width)).marks:
        flow.put_whole(slip, at_bottom=True)

    pages, count = [], len(flow.bodies)
    for n, body in enumerate(flow.bodies, 1):
        label = text.word("page", page=str(n), pages=str(count))
        is_numbered = count > 1 or layout.pick("number one page", (True, False))
        number = pen.scaled(0.8).write(label if is_numbered else "", width, "right")
        below = (number.at(y=footer_top - PAGE_NUMBER_HEIGHT), footer.at(y=footer_top))
        pages.append(Page(paper_width, paper_height, overlay(body.at(y=margin), *below).at(margin)))
    return pages


def put_lines(flow: Flow, table: ItemTable) -> None:
    layout, rows, running_total = table.layout, table.rows(), ZERO
    reserve = table.carried("carried_forward", ZERO).height if layout.carry_forward else 0
    flow.put_whole(stack(table.header(), rows[0]))
    for n, (line, row) in enumerate(zip(table.text.invoice.lines, rows, strict=True)):
        if n and row.height + reserve > flow.room:
            flow.put(table.end())
            if layout.carry_forward:
                flow.put(table.carried("carried_forward", running_total))
            flow.turn_page()
            flow.put(Block(GAP))
            if layout.repeat_header:
                flow.put(table.header())
            if layout.carry_forward:
                flow.put(table.carried("brought_forward", running_total))
        if n:
            flow.put(row)
        running_total += line.amount
    blank = min(FORM_BODY_HEIGHT - sum(row.height for row in rows), flow.room)
    flow.put(table.end(max(blank, 0) if layout.rulings == "vertical" else 0))
