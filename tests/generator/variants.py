"""Changes to a finished table that leave its right sums as they were."""

from decimal import Decimal
from random import Random

from tests.generator.model import Table


def misprint_total(table: Table, rng: Random) -> None:
    """Get the grand total wrong, by one digit or by a lot. A table without one is left alone."""
    if not table.grand_total:
        return
    cells = table.grand_total.cells
    col = max(col for col in table.sums if cells[col] is not None)
    size = abs(cells[col])
    if rng.random() < 0.5:
        table.features.add("misprint_digit")
        digits = list(str(int(size)))
        # Not the units of a whole number, where an error could pass for rounding.
        place = rng.randrange(max(1, len(digits) - (table.places == 0)))
        digits[place] = rng.choice([digit for digit in "123456789" if digit != digits[place]])
        wrong = int("".join(digits)) + size % 1
    else:
        table.features.add("misprint_large")
        percent = rng.choice([rng.randint(30, 70), rng.randint(130, 190), rng.randint(250, 900)])
        wrong = round((size or Decimal(1000)) * percent / 100, table.places)
    cells[col] = wrong.copy_sign(cells[col])
    table.features.add("misprint")


def replace_heading(table: Table, heading: str) -> None:
    table.headings[table.amount] = heading
