"""A Docling document to ours."""

import io
from typing import Any

from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_of_lines

LINE_END = "\u2063"  # stands for one within a cell, where Docling would put a space


def convert(data: bytes, name: str, backend: Any, input_format: str) -> Any:
    """Run one of Docling's declarative back ends, without its converter's pipelines and models."""
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.document import InputDocument

    source = InputDocument(io.BytesIO(data), InputFormat(input_format), backend, filename=name)
    if not source.valid:
        raise Unreadable("damaged, or not in the format that its extension says")
    return source._backend.convert()


def write_items(flow: Flow, document: Any, page: int | None = None) -> None:
    from docling_core.types.doc import ContentLayer

    def write(node: Any) -> None:
        label = getattr(node.label, "value", "")
        if page and getattr(node, "prov", None) and node.prov[0].page_no != page:
            return
        if label == "table":
            flow.table(table_cells(node))
            return
        text = _text(node, document)
        if label in ("title", "section_header"):
            flow.heading(text, getattr(node, "level", 0) + 1)
        else:
            is_note = node.content_layer == ContentLayer.NOTES
            flow.paragraph(
                text
                and f"{'[Notes] ' * is_note}{getattr(node, 'marker', '')} {text}".replace(
                    "]  ", "] "
                )
            )
        if label != "inline":
            for child in node.children:
                write(child.resolve(document))

    write(document.body)


def _text(node: Any, document: Any) -> str:
    if getattr(node.label, "value", "") == "inline":
        return " ".join(_text(child.resolve(document), document) for child in node.children)
    return str(getattr(node, "orig", "") or "")


def table_cells(table: Any) -> list[Cell]:
    found = {}
    for cell in table.data.table_cells:
        row, col = cell.start_row_offset_idx, cell.start_col_offset_idx
        spans = max(1, cell.end_row_offset_idx - row), max(1, cell.end_col_offset_idx - col)
        found[row, col] = cell_of_lines(row, col, cell.text.replace(LINE_END, "\n"), *spans)
    return [found[place] for place in sorted(found)]
