"""DOCX, as one page, with tracked changes read as accepted."""

import re
import zipfile
from typing import Any

import anydoc

from rnsr_pipeline.document import Cell, Document, Unreadable
from rnsr_pipeline.readers.flow import Flow, one_line
from rnsr_pipeline.readers.office_zip import open_package, read_xml

_MARGINS = re.compile(r"word/(header|footer|comments)\d*\.xml")
_NUMERALS = dict(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)


def read_word(data: bytes) -> Document:
    package = open_package(data)
    try:
        source = anydoc.to_document(data, "docx")
    except anydoc.ConvertError as error:
        raise Unreadable(f"a damaged Word file ({error})") from error
    flow = Flow("anydoc")
    body = _Body(flow, {note.id: number for number, note in enumerate(source.notes, 1)})
    body.write(source.blocks)
    for number, note in enumerate(source.notes, 1):
        flow.paragraph(f"[{note.kind.capitalize()} {number}] {body.text_of(note.blocks)}")
    _write_margins(flow, package)
    only_pictures = source.assets and not any(
        block.kind == "table" or body.text_of([block]) for block in source.blocks
    )
    return flow.end_page("it has pictures and no text" if only_pictures else None)


class _Body:
    def __init__(self, flow: Flow, notes: dict[str, int]) -> None:
        self.flow, self.notes = flow, notes

    def write(self, blocks: list[Any], label: str = "") -> None:
        for block in blocks:
            if block.kind == "heading":
                self.flow.heading(f"{label} {self._inline(block.content)}", block.level)
            elif block.kind == "list":
                for marker, item in _items(block.list):
                    self.write(item.blocks, marker)
            elif block.kind == "table":
                self._write_table(block.table)
            elif block.blocks:
                self.write(block.blocks, label)
            else:
                self.flow.paragraph(f"{label} {block.text or self._inline(block.content or [])}")
            label = ""

    def _write_table(self, table: Any) -> None:
        slots = [
            (r, c, s.cell) for r, row in enumerate(table.grid) for c, s in enumerate(row) if s.cell
        ]
        if any(
            block.kind in ("table", "heading")
            for *_, cell in slots
            for block in cell.blocks
            if len(table.grid) == 1 or block.kind == "table"
        ):
            for *_, cell in slots:  # a frame around other things
                self.write(cell.blocks)
            return
        cells = []
        for row, col, cell in slots:
            runs = [run for block in cell.blocks for run in block.content or () if run.style]
            text = one_line(self.text_of(cell.blocks))
            cells.append(Cell(row, col, text, cell.row_span, cell.col_span))
            cells[-1].bold = bool(runs) and all(run.style.bold for run in runs)
            if (unmarked := re.sub(r"\[\^\d+\]", "", text).strip()) != text:
                cells[-1].unmarked = unmarked
        self.flow.table(cells)

    def text_of(self, blocks: list[Any]) -> str:
        texts = []
        for block in blocks:
            if block.kind == "list":
                texts += [
                    f"{marker} {self.text_of(item.blocks)}" for marker, item in _items(block.list)
                ]
            elif block.kind == "table":
                texts += [
                    self.text_of(s.cell.blocks) for row in block.table.grid for s in row if s.cell
                ]
            else:
                texts.append(
                    block.text
                    or self._inline(block.content or [])
                    or self.text_of(block.blocks or [])
                )
        return " ".join(texts).strip()

    def _inline(self, content: list[Any]) -> str:
        texts = []
        for run in content:
            if run.kind == "note_ref":
                texts.append(f"[^{self.notes.get(run.note_id, '')}]")
            elif run.kind == "checkbox":
                texts.append("☒" if run.checked else "☐")
            else:
                texts.append(
                    "\n"
                    if run.kind == "line_break"
                    else run.text or self._inline(run.content or [])
                )
        return "".join(texts)


def _items(found: Any) -> list[tuple[str, Any]]:
    numbered = enumerate(found.items, found.start)
    return [(item.marker_label or _marker(found.marker, number), item) for number, item in numbered]


def _marker(style: str, number: int) -> str:
    if style == "bullet":
        return "•"
    text = str(number)
    if style.endswith("alpha"):
        text = chr(97 + (number - 1) % 26) * (1 + (number - 1) // 26)
    elif style.endswith("roman"):
        text = ""
        for numeral, value in _NUMERALS.items():
            count, number = divmod(number, value)
            text += numeral * count
    return f"{text.upper() if style.startswith('upper') else text}."


def _write_margins(flow: Flow, package: zipfile.ZipFile) -> None:
    """Headers, footers, comments and deletions, which anydoc leaves out."""
    margins: dict[str, None] = {}
    deleted: list[str] = []
    for name in sorted(package.namelist()):
        if not re.fullmatch(
            r"word/(?:document|header|footer|comments|footnotes|endnotes)\d*\.xml", name
        ):
            continue
        root = read_xml(package, name)
        for copy in root.findall(".//{*}Fallback"):  # a text box is stored twice
            copy.clear()
        deleted += [
            "".join(change.itertext("{*}delText", "{*}t"))
            for change in root.iter("{*}del", "{*}moveFrom")
        ]
        if match := _MARGINS.fullmatch(name):
            for part in root if match[1] == "comments" else [root]:
                text = one_line(
                    "".join(
                        (n.text or "") if n.tag.endswith("}t") else " "
                        for n in part.iter("{*}t", "{*}p", "{*}tab", "{*}br")
                    )
                )
                margins[f"[{match[1].rstrip('s').capitalize()}] {text}" if text else ""] = None
    for text in margins:
        flow.paragraph(text)
    flow.deletions(deleted)
