"""Proposals that depend on no reading: parts, statistics, codes and totals by category."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import log10
from statistics import fmean, median

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.rows.arithmetic import Arithmetic
from rnsr_pipeline.tables.check.rows.looks import Look
from rnsr_pipeline.tables.check.rows.moves import LONG_TABLE, Move
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SPREAD, half_unit
from rnsr_query.values.vocabulary import any_word

FOOT_ROWS = 8  # at either end of a table, where its statistics stand
MOST_CATEGORY_ROWS = 300  # that are tried as a category's total
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "average": fmean, "median": median, "least": min, "most": max, "count": len,
}  # fmt: skip
_NOT_A_CATEGORY = re.compile(rf"(?i)\b{any_word('total', 'all')}\b")


def asides(sheet: Sheet, looks: list[Look], arithmetic: Arithmetic) -> dict[Look, list[Move]]:
    found: dict[Look, list[Move]] = defaultdict(list)
    for move in (
        *_parts(sheet, looks),
        *_percentages(sheet, looks),
        *_statistics(sheet, looks),
        *_codes(sheet, looks),
        *_categories(sheet, looks, arithmetic),
    ):
        found[move.look].append(move)
    return found


def _parts(sheet: Sheet, looks: list[Look]) -> Iterator[Move]:
    """ "Of which" rows, by their own label or by the heading over them."""
    whole: Look | None = None
    for look in looks:
        section = sheet.table.rows[look.index].section
        is_under = bool(section) and bool(
            labels.is_part_of(section) or labels.may_be_part_of(section)
        )
        if not (look.has("says_of_which", "says_including") or is_under):
            whole = look
        elif whole:
            is_sure = look.has("says_of_which") or (is_under and look.opens_section)
            score = WEIGHTS["says_of_which" if is_sure else "says_including"]
            numbers = whole.series.numbers
            exceeds = all(abs(n) > abs(numbers.get(c, 0)) for c, n in look.series.numbers.items())
            yield Move("part", look, score + WEIGHTS["exceeds_its_whole"] * exceeds)


def _percentages(sheet: Sheet, looks: list[Look]) -> Iterator[Move]:
    """A row of percentages among amounts, such as a margin."""
    amounts = sheet.amounts
    for look in (
        looks if any(v.unit == "%" for r in sheet.values.values() for v in r.values()) else ()
    ):
        values = sheet.values[look.index]
        own = [values[col] for col in amounts if col in values and values[col].number]
        if own and all(value.unit == "%" for value in own):
            yield Move("memo", look, WEIGHTS["is_a_percentage"] + max(0, look.prior))


def _statistics(sheet: Sheet, looks: list[Look]) -> Iterator[Move]:
    """Averages, extremes and counts: of the whole list, or of the group above."""
    rows = sheet.table.rows
    named = {
        look: name
        for look in looks
        if (label := rows[look.index].label)
        and look.has("may_tell_its_kind")
        and (name := labels.statistic_in(label))
    }
    foot = [look for look in looks[-FOOT_ROWS:] if look not in named]
    foot = [look for look in foot if look.is_marked or look in looks[-2:]]
    if len(looks) > LONG_TABLE:  # one of so many like rows is near the mean by chance
        foot = [look for look in foot if look.is_marked and not look.has("says_only_total")]
    tried = [*named, *foot]
    tried += [look for look in looks if look.has("has_statistic_formula") and look not in tried]
    # What follows a named statistic at the foot is probably another, whatever it is called.
    after = [
        look
        for look in looks[-FOOT_ROWS:]
        if any(n.index < look.index for n in named if n in looks[-FOOT_ROWS:])
    ]
    others = [look for look in after if look not in named and not look.is_marked]
    plain = [look for look in looks if look.prior < 0 and look not in named]
    listed = [look for look in plain if look not in others]
    for look in others:
        if digits := max(_agreement(look, listed, function) for function in (min, max, fmean)):
            yield Move("memo", look, WEIGHTS["follows_a_statistic"] + min(digits, 3.6))
    for look in tried if len(named) <= MOST_CATEGORY_ROWS else tried[-2 * FOOT_ROWS :]:
        name, label = named.get(look), rows[look.index].label
        if look.has("has_statistic_formula"):
            yield Move("memo", look, WEIGHTS["has_sum_formula"])
            continue
        lists = [*_lists_around(look, plain, looks), *[listed] * bool(others)]
        marks = look.prior - WEIGHTS["any_row"]  # how far it stands out from a plain row
        if name is None:
            if look.has("says_only_total") and len(look.series.values) == 1:
                continue
            digits = max((_agreement(look, rest, fmean) for rest in lists if rest[2:]), default=0)
            if digits:
                yield Move("memo", look, WEIGHTS["is_an_unnamed_mean"] + marks + min(digits, 3.6))
        else:
            function = _FUNCTIONS.get(name)
            digits = (
                max((_agreement(look, rest, function) for rest in lists), default=0)
                if function
                else 0
            )
            is_bare = len(re.findall(r"\w+", label)) == 1 or look.has("lacks_the_shape")
            score = WEIGHTS["says_only_a_statistic" if is_bare else "says_a_statistic"]
            score += (WEIGHTS["is_a_true_statistic"] + min(digits, 2)) * bool(digits)
            beside = [other for other in named if 0 < abs(other.index - look.index) < 2]
            is_amid_items = not (
                digits or beside or look in (looks[0], looks[-1]) or look.is_marked
            )
            score += WEIGHTS["is_beside_a_statistic"] * bool(beside and digits)
            score += WEIGHTS["is_a_false_statistic_amid_items"] * is_amid_items
            score += look.has("is_last", "is_bold") + min(0, marks)
            yield Move("memo", look, score + max(0, look.prior) * bool(digits))


def _lists_around(look: Look, plain: list[Look], looks: list[Look]) -> Iterator[list[Look]]:
    yield [other for other in plain if other is not look]
    above = [other for other in plain if other.index < look.index]
    yield above
    if above:
        taken = set(above)
        starts = [
            o.index
            for o in looks
            if o.index <= above[-1].index and (o.opens_section or o not in taken)
        ]
        yield [other for other in above if other.index >= starts[-1]]


def _agreement(look: Look, rows: list[Look], function: Callable[[list[float]], float]) -> float:
    """In digits. None if the row is not that function of the others, in most of its columns."""
    digits = []
    for col, value in look.series.values.items():
        numbers = [row.series.numbers[col] for row in rows if col in row.series.numbers]
        printed = value.number or 0.0
        computed = (
            function(numbers if function is not len else [0.0] * len(rows))
            if numbers[1:] or function is len
            else None
        )
        if computed is not None and abs(computed - printed) <= 2.02 * half_unit(value):
            is_level = function is not len and min(numbers) == max(numbers)
            figures = f"{abs(printed):.{value.decimals}f}".replace(".", "").strip("0")
            digits.append(0.01 if is_level else log10(SPREAD * int(figures or 1)))
    return sum(digits) if 2 * len(digits) >= len(look.series.values) else 0.0


def _codes(sheet: Sheet, looks: list[Look]) -> Iterator[Move]:
    """A row under the header that numbers the columns, or gives each an account's code."""
    rest = looks[1 : 1 + FOOT_ROWS]
    for look in (
        n for n in looks if n is looks[0] or sheet.table.rows[n.index - 1].kind == "header"
    ):
        cells = sheet.cells[look.index]
        figures = [cell for cell in cells if cell.col in sheet.numeric]
        if not rest or not all(re.fullmatch(r"\(?\d{1,8}\)?", cell.plain) for cell in figures):
            continue
        texts = [cell.plain.strip("()") for cell in cells]
        label = sheet.table.rows[look.index].label
        if (
            len(texts) > 1
            and texts == [str(n + 1) for n in range(len(texts))]
            and not look.has("is_dated")
        ):
            is_all = cells[0].col == 0 or len(texts) > 2
            yield Move("codes", look, WEIGHTS["numbers_the_columns"] - 2.5 * (not is_all))
        elif look.has("has_no_label") or (
            len(label) < 20 and (labels.names_code(label) or labels.names_identifier(label))
        ):
            others = [c.plain for n in rest for c in sheet.cells[n.index] if c.col in sheet.numeric]
            sizes = {len(cell.plain) for cell in figures}
            is_unlike = (
                sum(not t.isdigit() or len(t) not in sizes for t in others) > len(others) / 2
            )
            is_unlike |= len(figures) > 1 and len(sizes) == 1
            score = WEIGHTS["holds_codes"] + WEIGHTS["says_code"] * bool(label)
            yield Move("codes", look, score + WEIGHTS["is_written_otherwise"] * is_unlike)


def _categories(sheet: Sheet, looks: list[Look], arithmetic: Arithmetic) -> Iterator[Move]:
    """A row that names a category, as the total of the rows that have it, wherever they stand."""
    texts = set(range(len(sheet.table.columns))).difference(sheet.numeric)
    signs = ("says_all", "says_total", "lacks_a_cell", "lacks_the_shape", "has_sum_formula")
    candidates = [look for look in looks if look.has(*signs)] if len(texts) > 1 else []
    if not 0 < len(candidates) <= MOST_CATEGORY_ROWS:
        return
    holders: dict[str, set[Look]] = defaultdict(set)
    for look in looks:
        if not look.has(*signs):
            for cell in sheet.cells[look.index]:
                if cell.col in texts:
                    holders[cell.plain.lower()].add(look)
    for look in candidates:
        words = (
            _NOT_A_CATEGORY.sub("", c.plain).strip(" :()-–").lower()
            for c in sheet.cells[look.index]
            if c.col in texts
        )
        # A heading over the summary may have run into its first label.
        endings = ([text, *text.split()[-1:]] for text in words)
        named = (next((end for end in ends if end in holders), None) for ends in endings)
        groups = [holders[name] for name in named if name]
        if members := sorted(set.intersection(*groups) if groups else (), key=lambda n: n.index):
            fit = arithmetic.fit(look.series, [(member.series, 1) for member in members])
            if fit.outcomes and (not fit.failed or len(members) > 1):
                score = look.prior + WEIGHTS["shares_a_category"] + fit.score
                yield Move("category", look, score - 1.5 * bool(fit.failed), fit)
