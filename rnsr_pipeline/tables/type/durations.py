"""Columns of time spent, as hours. A time of day is printed alike, and stays text."""

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.table import Table, Value
from rnsr_pipeline.tables import labels
from rnsr_query.values.measures import HOURS, looks_like_a_clock, read_duration
from rnsr_query.values.numbers import is_nil, read_figure

EARLIEST_CLOCK = 6  # few things are logged before six in the morning, so less is time spent


def type_durations(table: Table, col: int, entries: list[tuple[int, Cell]]) -> bool:
    column = table.columns[col]
    if not any(read_duration(cell.plain) is not None for _, cell in entries[:8]):
        return False
    entries = [e for e in entries if not (is_nil(e[1].plain) or labels.names_total(e[1].plain))]
    texts = [cell.plain for _, cell in entries]
    hours = {text: read_duration(text) for text in texts}
    read = {text: found for text, found in hours.items() if found is not None}
    first_units = {text.lstrip("-−0123456789. ")[:1].lower() for text in read}
    if first_units == {"m"} or (len(first_units) == 1 and all(map(read_figure, read))):
        return False  # "2 hours" is a figure like any other, and "5m" may be metres or millions
    if any(map(looks_like_a_clock, read)) and not _is_time_spent(column.heading, read):
        return False
    if "mm:ss" in column.heading.lower().replace("h:mm:ss", ""):
        read = {t: n / 60 if t.count(":") == 1 else n for t, n in read.items()}
    unit = "min" if labels.names_minutes(column.heading) else HOURS
    if unit != HOURS:
        read = {text: round(60 * number, 6) for text, number in read.items()}
    if unit != HOURS or labels.names_quantity(column.heading):  # it says what a bare figure is
        for text in hours.keys() - read.keys():
            if (figure := read_figure(text)) and figure.with_point and not figure.unit:
                read[text] = figure.with_point.value
    unread = [text for text in texts if text not in read]
    if 4 * len(unread) > len(texts) and not all(map(read_figure, unread)):
        return False
    column.type = "number"
    column.rule = f"number; a duration, in {'hours' if unit == HOURS else 'minutes'}"
    for index, cell in entries:
        if cell.plain in read:
            table.values[index] = Value(read[cell.plain], 2, unit)
        else:
            column.unread.append(cell.row)
    return True


def _is_time_spent(heading: str, read: dict[str, float]) -> bool:
    if labels.names_time_of_day(heading):
        return False
    if labels.names_duration(heading) or "mm:ss" in heading.lower():
        return True
    hours = read.values()
    is_round_the_clock = all(text[2:3] == ":" for text in read) and 12 < max(hours) <= 24
    is_beyond = min(hours) < EARLIEST_CLOCK or max(hours) > 24
    return bool(labels.names_time(heading)) and is_beyond and not is_round_the_clock
