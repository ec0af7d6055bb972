"""From a seed to a file and its truth."""

from dataclasses import dataclass
from random import Random

from tests.generator.contents import make_table
from tests.generator.locales import LOCALES
from tests.generator.model import Table
from tests.generator.renderers import RENDERERS
from tests.generator.styles import Style, pick_style
from tests.generator.variants import misprint_total, replace_heading

# Seeds take these in turn. PDF has the most ways to go wrong, so it has the most turns.
FORMATS = ("pdf", "xlsx", "csv", "pdf", "docx", "html", "pdf", "md")


@dataclass(frozen=True)
class Sample:
    """`printing.printed_rows(table, style)` gives the text of each cell."""

    seed: int
    name: str
    format: str
    content: bytes
    table: Table
    style: Style
    features: frozenset[str]


def make_sample(
    set_name: str, seed: int, misprint: bool = False, heading: str | None = None
) -> Sample:
    def stream(purpose: str) -> Random:
        """Each purpose has its own numbers, so that a change to one leaves the others alone."""
        return Random(f"{set_name} {seed} {purpose}")

    file_format = FORMATS[seed % len(FORMATS)]
    locale = stream("locale").choice(LOCALES)
    table = make_table(set_name, stream("content"), locale.language)
    if misprint:
        misprint_total(table, stream("misprint"))
    if heading:
        replace_heading(table, heading)
    style = pick_style(stream("style"), locale, file_format, table.needs_cue)
    content, rendered = RENDERERS[file_format](table, style)
    features = table.features | rendered | shown_cues(table, style) | {locale.name}
    name = f"{set_name}-{seed:05}.{file_format}"
    return Sample(seed, name, file_format, content, table, style, frozenset(features))


def shown_cues(table: Table, style: Style) -> set[str]:
    """The style's cues that some row of this table shows."""
    nested = any(row.depth for row in table.rows)
    shown = {
        "bold": any(style.is_bold(row) for row in table.rows if row.kind != "header"),
        "rule_over_totals": any(map(style.is_ruled_over, table.rows)),
        "indent": nested,
        "outline": nested,
        "formulas": table.products or any(row.terms for row in table.rows),
    }
    return {f"cue_{cue}" for cue in style.cues if shown[cue]}
