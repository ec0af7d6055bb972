"""What went into the sums of a statement that was not refused."""

from dataclasses import dataclass, field

from rnsr_query.sql.measures import UNKNOWN_SCALE, Measure, Operation, Origin
from rnsr_query.sql.verdicts import SUMS


@dataclass
class Findings:
    # The most cells of each column that one sum added, or None if they were not counted.
    summed: dict[Origin, int | None] = field(default_factory=dict)
    used: set[Origin] = field(default_factory=set)  # in any arithmetic
    reaches_any_document: bool = False
    unread_cells: set[str] = field(default_factory=set)
    units_beside_none: set[str] = field(default_factory=set)
    units_converted: set[str] = field(default_factory=set)
    tables_of_unknown_scale: set[str] = field(default_factory=set)
    adds_only_repeats: bool = False

    def record(self, measure: Measure, operation: Operation) -> None:
        # An origin with no cells only says which column a figure was compared with.
        cells = [(origin, count) for origin, count in measure.origins if count]
        self.used.update(origin for origin, _ in cells)
        if len(units := measure.units) > 1:
            self.units_converted |= units
        if any(each.scale == UNKNOWN_SCALE for each in measure.denominations):
            tables = {origin.table for origin, _ in cells if origin.table}
            self.tables_of_unknown_scale |= tables if len(tables) > 1 else set()
        if operation not in SUMS:
            return
        for origin, count in cells:
            if operation is Operation.AVERAGE:
                origin = origin._replace(is_added_as_printed=False)
            most = self.summed.get(origin, 0)
            is_uncounted = operation is Operation.WINDOW_SUM or most is None
            self.summed[origin] = None if is_uncounted else max(most or 0, count)
        self.unread_cells.update(text for _, text in measure.left_out if text)
        if any(each.unit == "" for each in measure.denominations):
            self.units_beside_none |= units
        self.adds_only_repeats |= measure.kinds == {"repeated"}
