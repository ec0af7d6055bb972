"""A table under construction, and the random values that fill it."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from tests.generator.model import Row, Table, Value, column_sum
from tests.generator.words import Words


class Draft:
    """Makes rows from cells named by their column's key. The caller puts them in `rows`."""

    def __init__(self, rng: Random, words: Words, name: str, round_share: float = 0.2):
        self.rng, self.words = rng, words
        self.features = {name}
        self.headings: dict[str, str] = {}
        self.amounts: list[str] = []
        self.rows: list[Row] = []
        self.round = self.maybe("round", round_share)
        self.places = 0 if rng.random() < (0.6 if self.round else 0.15) else 2
        self.step = rng.choice([10, 50, 100, 1000])
        self.most = rng.choice([400, 3_000, 20_000, 150_000])
        # A first day after the 12th shows which of day and month comes first.
        self.day = date(rng.randint(2021, 2024), rng.randint(1, 6), rng.randint(13, 25))
        self.serial = rng.randint(1000, 8000)

    def maybe(self, feature: str, chance: float) -> bool:
        """Decide whether the table has a feature, and record it if so."""
        if self.rng.random() < chance:
            self.features.add(feature)
        return feature in self.features

    def add_columns(self, *terms: str) -> None:
        self.headings |= {term: self.words(term) for term in terms}

    def add_amounts(self, *terms: str) -> None:
        self.add_columns(*terms)
        self.amounts += terms

    def add_series(self, count: int) -> None:
        """Add amount columns, of which the last may total the others."""
        self.features.add(f"columns_{count}")
        if count == 1:
            self.add_amounts("amount")
            return
        row_total = count > 2 and self.maybe("row_total", 0.4)
        for heading in self.words("series").split(",")[: count - row_total]:
            self.headings[heading] = heading
            self.amounts.append(heading)
        if row_total:
            self.add_amounts("row_total")

    def col(self, key: str) -> int:
        return list(self.headings).index(key)

    def money(self) -> Decimal:
        if self.round:
            return Decimal(self.step * self.rng.randint(1, 30))
        unit = 10**self.places
        return Decimal(self.rng.randint(self.most * unit // 30, self.most * unit)) / unit

    def rounded(self, value: Decimal) -> Decimal:
        return round(value, self.places)

    def figures(self) -> dict[str, Decimal]:
        return self.across({key: self.money() for key in self.amounts})

    def across(self, figures: dict[str, Decimal]) -> dict[str, Decimal]:
        """The figures, with their row total put right if they have one."""
        if "row_total" not in figures:
            return figures
        return figures | {"row_total": sum(figures.values()) - figures["row_total"]}

    def pick_groups(self, count: int) -> list[str]:
        return self.rng.sample(list(self.words.groups), count)

    def pick_names(self, count: int, group: str | None = None) -> list[str]:
        """Names of items, which repeat only when there are too few."""
        groups = self.words.groups
        names = groups[group] if group else [name for names in groups.values() for name in names]
        if count > len(names):
            return self.rng.choices(names, k=count)
        return self.rng.sample(names, count)

    def row(self, kind: str, label: str | None, depth: int = 0, **cells: Value) -> Row:
        cells["description"] = label
        return Row(kind, [cells.get(key) for key in self.headings], depth)

    def item(self, label: str, depth: int = 0, **cells: Value) -> Row:
        """An item, with the next date and reference if the table has those columns."""
        if "long_labels" in self.features and self.rng.random() < 0.4:
            label += ", " + self.words("detail")
        elif "two_line_labels" in self.features and self.rng.random() < 0.4:
            label += "\n" + self.words("detail")
        row = self.row("item", label, depth, date=self.day, reference=f"R-{self.serial}", **cells)
        self.day += timedelta(self.rng.randint(0, 6))
        self.serial += self.rng.randint(1, 9)
        return row

    def total(self, label: str | None, terms: list[Row], depth: int = 0) -> Row:
        sums = {key: column_sum(terms, self.col(key)) for key in self.amounts}
        row = self.row("total", label, depth, **sums)
        row.terms = list(terms)
        return row

    def finish(self, title: str = "title", grand_total: Row | None = None) -> Table:
        items = [row for row in self.rows if row.kind == "item"]
        return Table(
            title=self.words(title),
            headings=list(self.headings.values()),
            rows=self.rows,
            label=self.col("description"),
            sums={col: column_sum(items, col) for col in map(self.col, self.amounts)},
            features=self.features,
            grand_total=grand_total,
            places=self.places,
        )
