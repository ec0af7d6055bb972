"""How a table looks, apart from what it says. A renderer uses what its format can hold."""

from dataclasses import dataclass
from random import Random

from tests.generator.locales import Locale
from tests.generator.model import Row
from tests.generator.words import Words

# The chance of each cue to a row's kind, and the formats that can hold it.
CUES = {
    "bold": (0.5, {"pdf", "xlsx", "docx", "html", "md"}),
    "indent": (0.4, {"pdf", "xlsx", "docx", "html", "csv"}),
    "rule_over_totals": (0.3, {"pdf", "xlsx", "html"}),
    "outline": (0.35, {"xlsx"}),
    "formulas": (0.55, {"xlsx"}),
}


@dataclass(frozen=True)
class Style:
    cues: frozenset[str]
    # Figures and dates. `currency` and `negative` are templates; `date` is a spreadsheet's format.
    decimal: str
    thousands: str
    currency: str
    negative: str
    date: str
    # The table. Lengths are in points.
    font: str
    size: float
    row_padding: float
    column_padding: float
    label_width: float
    full_width: bool
    rulings: str
    bold_header: bool
    number_align: str
    vertical_align: str
    repeat_header: bool
    plus_formulas: bool
    delimiter: str
    # What is around it. `drop` is the share of a page that a letterhead takes.
    company: str
    titled: bool
    before: str
    after: str
    footer: str
    drop: float

    def is_bold(self, row: Row) -> bool:
        if row.kind == "header":
            return self.bold_header
        return "bold" in self.cues and row.kind in ("section", "total", "carried")

    def is_ruled_over(self, row: Row) -> bool:
        return "rule_over_totals" in self.cues and row.kind == "total"

    def indent(self, row: Row) -> int:
        return row.depth if "indent" in self.cues else 0


def pick_style(rng: Random, locale: Locale, file_format: str, needs_cue: bool) -> Style:
    words = Words(locale.language, rng)
    possible = [cue for cue, (_, formats) in CUES.items() if file_format in formats]
    cues = {cue for cue in possible if rng.random() < CUES[cue][0]}
    if needs_cue and not cues & {"bold", "indent"}:
        cues.add(rng.choice([cue for cue in possible if cue in ("bold", "indent")]))
    rulings = rng.choice(["none", "horizontal", "grid", "shading"])

    def prose() -> str:
        return " ".join(rng.sample(words.synonyms("prose"), rng.choice([0, 0, 1, 2, 3])))

    return Style(
        cues=frozenset(cues),
        decimal=locale.decimal,
        thousands=rng.choice(locale.thousands) if rng.random() < 0.85 else "",
        currency=rng.choice(locale.currencies) if rng.random() < 0.4 else "{}",
        negative=rng.choice(locale.negatives),
        date=rng.choice(locale.dates) if rng.random() < 0.8 else "yyyy-mm-dd",
        font=rng.choice(["Arial", "Arial", "Times New Roman", "Courier New", "Verdana"]),
        size=rng.choice([7.5, 8, 9, 10, 11]),
        row_padding=rng.choice([1, 2, 3, 5]),
        column_padding=rng.choice([5, 7, 10, 14]),
        label_width=rng.choice([130, 170, 240]),
        full_width=rng.random() < 0.5,
        rulings=rulings,
        bold_header=rng.random() < 0.8,
        number_align=rng.choice(["right"] * 6 + ["left", "center"]),
        vertical_align=rng.choice(["top", "top", "bottom", *["middle"] * (rulings != "none")]),
        repeat_header=rng.random() < 0.6,
        plus_formulas=rng.random() < 0.3,
        delimiter=rng.choice(",,;" if locale.language == "en" else ";;,"),
        company=words("company") if rng.random() < 0.5 else "",
        titled=rng.random() < 0.75,
        before=prose(),
        after=prose(),
        footer=words("page") if rng.random() < 0.5 else "",
        drop=rng.choice([0, 0, 0.1, 0.3, 0.5]),
    )
