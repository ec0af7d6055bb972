"""Labels and their values, side by side or one above the other."""

from collections.abc import Sequence

from tests.generator.invoices.printing import Entry
from tests.generator.invoices.renderers.pdf.blocks import (
    TINT,
    Block,
    DoesNotFitError,
    Pen,
    row,
    stack,
)


def natural_width(pen: Pen, entries: Sequence[Entry]) -> float:
    labels, values = [entry.label for entry in entries], [entry.value for entry in entries]
    return pen.bold().cell_width(*labels) + pen.bold().cell_width(*values) + 6


def labels_beside(
    pen: Pen,
    entries: Sequence[Entry],
    width: float,
    aligns: tuple[str, str] = ("left", "right"),
    ruled: bool = False,
    bold_labels: bool = False,
) -> Block:
    """A label may wrap; a value never does."""
    value_width = pen.bold().cell_width(*(entry.value for entry in entries)) + 6
    widths = (width - value_width, value_width)
    rows = []
    for label, value, bold in entries:
        cells = (
            pen.bold(bold or bold_labels).cell(label, widths[0], aligns[0]),
            pen.bold(bold).cell(value, widths[1], aligns[1]),
        )
        rows.append(
            row(cells, widths, 2.5 if ruled else 1, ruled, TINT if bold and ruled else None)
        )
    return stack(*rows)


def labels_above(
    pen: Pen, entries: Sequence[Entry], width: float, ruled: bool, align: str = "left"
) -> Block:
    if not entries:
        return Block()
    label_pen = pen.bold().scaled(0.9)
    needed = [
        max(pen.bold().cell_width(entry.value), label_pen.cell_width(*entry.label.split(" ")), 50)
        for entry in entries
    ]
    if sum(needed) > width:
        raise DoesNotFitError(f"{len(entries)} values are wider than {width:.0f} pt")
    widths = [need + (width - sum(needed)) / len(needed) for need in needed]
    pairs = list(zip(entries, widths, strict=True))
    labels = [label_pen.cell(entry.label, w, align) for entry, w in pairs]
    values = [pen.bold(entry.bold).cell(entry.value, w, align) for entry, w in pairs]
    padding = 3 if ruled else 1
    return stack(
        row(labels, widths, padding, ruled, TINT if ruled else None),
        row(values, widths, padding, ruled),
    )
