"""How a document looks: many independent choices, none of which depends on what it says."""

from dataclasses import dataclass
from random import Random
from typing import TypeVar

Option = TypeVar("Option")

COLUMN_ORDERS = (
    "position code date description quantity unit unit_price line_discount tax_percent amount",
    "position date description code quantity unit unit_price tax_percent line_discount amount",
    "position date quantity unit code description unit_price line_discount tax_percent amount",
    "position code date description unit_price quantity unit line_discount amount tax_percent",
    "position date code description tax_percent unit_price line_discount quantity unit amount",
    "position quantity unit date description code unit_price line_discount amount tax_percent",
)
OPTIONAL_COLUMNS = ("position", "code", "date", "unit", "tax_percent", "quantity")
ACCENTS = ("#000000", "#333333", "#1f3f77", "#0b6358", "#8a1f2b", "#5a3a86", "#a4520a")


@dataclass(frozen=True)
class Layout:
    """`layout_of` lists the values that each field takes."""

    seed: int
    font: str
    size: float
    margin: int
    accent: str
    # The order in which a PDF's text is drawn, which need not be the order of reading.
    drawing_order: str

    issuer_place: str
    logo: bool
    title_place: str
    number_in_title: bool
    capitals: bool
    recipient_style: str
    recipient_side: str
    ship_to: bool
    facts_style: str
    colons: bool

    column_order: tuple[str, ...]
    optional_columns: frozenset[str]
    rulings: str
    header_style: str
    row_padding: float
    # The line of a record on which its figures stand.
    figures_at: str
    wide_notes: bool

    later_heads: str
    repeat_header: bool
    carry_forward: bool

    totals_place: str
    totals_ruled: bool
    due_banner: bool
    tax_summary: bool
    payment_slip: bool
    early_payment: bool
    footer_style: str

    currency_style: str
    currency_on_lines: bool
    negative_credit: bool

    def pick(self, purpose: str, options: tuple[Option, ...] | list[Option]) -> Option:
        """A choice among options that depend on the document, such as its country's dates."""
        return Random(f"layout {self.seed} {purpose}").choice(options)


def layout_of(seed: int) -> Layout:
    rng = Random(f"layout {seed}")

    def one_of(options: str) -> str:
        return rng.choice(options.split())

    def chance(probability: float) -> bool:
        return rng.random() < probability

    return Layout(
        seed=seed,
        font=rng.choice(("Arial", "Arial", "Arial", "Times New Roman", "Verdana", "Courier New")),
        size=rng.choice((8, 8.5, 9, 9, 9.5, 10, 11)),
        margin=rng.choice((30, 40, 50, 60)),
        accent=rng.choice(ACCENTS),
        drawing_order=one_of("reading reading reading bold_first left_to_right"),
        issuer_place=one_of("left left right centre band footer from"),
        logo=chance(0.5),
        title_place=one_of("top top body body centre"),
        number_in_title=chance(0.25),
        capitals=chance(0.4),
        recipient_style=one_of("labelled labelled boxed window window"),
        recipient_side=one_of("left left right"),
        ship_to=chance(0.25),
        facts_style=one_of("beside spread stacked above boxes two_columns four_columns sentence"),
        colons=chance(0.55),
        column_order=tuple(rng.choice(COLUMN_ORDERS).split()),
        optional_columns=frozenset(name for name in OPTIONAL_COLUMNS if chance(0.4)),
        rulings=one_of("grid horizontal vertical shaded none none"),
        header_style=one_of("filled tinted underlined plain boxed_apart"),
        row_padding=rng.choice((0.5, 1.5, 3, 3, 5, 9, 17)),
        figures_at=one_of("first first first last middle below staggered"),
        wide_notes=chance(0.35),
        later_heads=one_of("whole letterhead short none"),
        repeat_header=chance(0.65),
        carry_forward=chance(0.4),
        totals_place=one_of("right right right right left wide horizontal horizontal top"),
        totals_ruled=chance(0.35),
        due_banner=chance(0.2),
        tax_summary=chance(0.3),
        payment_slip=chance(0.18),
        early_payment=chance(0.25),
        footer_style=one_of("columns centred none"),
        currency_style=one_of("sign sign sign sign code code total heading fact sentence"),
        currency_on_lines=chance(0.5),
        negative_credit=chance(0.5),
    )
