"""Each column's heading, and the SQL name made from it."""

import re
from collections import Counter

from rnsr_pipeline.model.document import Grid
from rnsr_pipeline.model.table import Column
from rnsr_query.format.names import column_name, unique_names
from rnsr_query.values.scales import is_scale_note

# A line of its own under the headings, in which a dash says that there is no unit.
_UNIT = re.compile(r"\[.{0,8}\]|[$€£¥]|\([$€£¥]\)|[-–—]")


def name_columns(grid: Grid) -> tuple[list[Column], list[str]]:
    """The columns, and for each the notes such as "(in millions)" that stand in its heading."""
    width = grid.width
    levels: list[list[str]] = [[] for _ in range(width)]
    notes = [""] * width
    for cell in grid.cells:
        if cell.row >= grid.header_rows:
            break
        for col in range(cell.col, cell.col + cell.col_span):
            if is_scale_note(cell.plain) or (levels[col] and _UNIT.fullmatch(cell.plain)):
                notes[col] += f" {cell.plain}"
            elif cell.plain:
                levels[col].append(cell.plain)
    leaves = [column_name(texts[-1]) if texts else "" for texts in levels]
    repeated = Counter(leaves)
    shared = [texts[0] for texts in levels[1:] if texts]
    names = []
    for col, (texts, leaf) in enumerate(zip(levels, leaves, strict=True)):
        if repeated[leaf] > 1 and len(texts) > 1:
            own = texts[1:] if shared.count(texts[0]) == width - 1 and texts[2:] else texts
            leaf = column_name(" ".join(own))
        names.append(leaf or ("label" if col == 0 else f"column_{col}"))
    columns = [
        Column(name, " / ".join(texts), texts[-1] if texts else "")
        for name, texts in zip(unique_names(names), levels, strict=True)
    ]
    return columns, notes
