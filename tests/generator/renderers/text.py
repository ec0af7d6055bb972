"""A table as CSV, HTML or Markdown."""

import csv
import io
from html import escape

from tests.generator.model import Table
from tests.generator.printing import alignments, printed_rows, title_lines
from tests.generator.styles import Style

RULINGS = {
    "none": "",
    "horizontal": "td, th { border-bottom: 1px solid grey }",
    "grid": "td, th { border: 1px solid black }",
    "shading": "tr:nth-child(even) { background: #eee } th { background: #c9d7ea }",
}
MARKDOWN_RULES = {"left": "---", "right": "---:", "center": ":---:"}


def render_csv(table: Table, style: Style) -> tuple[bytes, set[str]]:
    """As a spreadsheet exports it, with every line padded to the table's width."""
    blank = [""] * len(table.headings)
    lines = [[title, *blank[1:]] for title in title_lines(table, style)]
    if lines:
        lines.append(blank)
    for row, texts in printed_rows(table, style):
        if texts[table.label]:
            texts[table.label] = "  " * style.indent(row) + texts[table.label]
        lines.append(texts)
    if style.after:
        lines += [blank, [style.after, *blank[1:]]]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=style.delimiter).writerows(lines)
    return buffer.getvalue().encode(), set()


def render_html(table: Table, style: Style) -> tuple[bytes, set[str]]:
    lines = [
        '<!DOCTYPE html><html><head><meta charset="utf-8"><style>',
        f"body {{ font: {style.size}pt '{style.font}' }} table {{ border-collapse: collapse }}",
        f"td, th {{ padding: {style.row_padding}pt {style.column_padding}pt }}",
        "th { font-weight: normal }",
        RULINGS[style.rulings],
        "</style></head><body>",
        *(f"<h2>{escape(title)}</h2>" for title in title_lines(table, style)),
        f"<p>{escape(style.before)}</p>",
        "<table>",
    ]
    aligns = alignments(table, style)
    for row, texts in printed_rows(table, style):
        tag = "th" if row.kind == "header" else "td"
        lines.append('<tr style="border-top: 2px solid">' if style.is_ruled_over(row) else "<tr>")
        for col, text in enumerate(texts):
            css = f"text-align: {aligns[col]}"
            if col == table.label and style.indent(row):
                css += f"; padding-left: {style.column_padding + 10 * style.indent(row)}pt"
            inner = escape(text).replace("\n", "<br>")
            if inner and style.is_bold(row):
                inner = f"<b>{inner}</b>"
            lines.append(f'<{tag} style="{css}">{inner}</{tag}>')
        lines.append("</tr>")
    lines += ["</table>", f"<p>{escape(style.after)}</p>", "</body></html>"]
    return "\n".join(lines).encode(), set()


def render_markdown(table: Table, style: Style) -> tuple[bytes, set[str]]:
    grid = [
        [f"**{text}**" if text and style.is_bold(row) else text for text in texts]
        for row, texts in printed_rows(table, style)
    ]
    grid.insert(1, [MARKDOWN_RULES[align] for align in alignments(table, style)])
    lines = [f"| {' | '.join(texts)} |".replace("\n", "<br>") for texts in grid]
    titles = [f"## {title}" for title in title_lines(table, style)]
    blocks = [*titles, style.before, "\n".join(lines), style.after]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode(), set()
