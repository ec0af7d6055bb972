"""An anydoc document to ours, with what anydoc leaves out added after it."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import anydoc

from rnsr_pipeline.model.content import (
    Block,
    Content,
    Deletion,
    Hidden,
    PageContent,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_of_lines, one_line
from rnsr_pipeline.readers.symbol_fonts import check_box
from rnsr_pipeline.readers.unseen import HIDDEN, STRUCK, TAB, marked, seen
from rnsr_query.values.numbers import read_figure

INSERT = "\ufdd3"  # with a number, a paragraph that keeps the place of one of `Extras.inserts`
_NUMERALS = dict(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)


@dataclass
class Extras:
    margins: list[tuple[str, str]] = field(default_factory=list)  # such as ("Footer", its text)
    deleted: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    figures: list[tuple[str, str]] = field(default_factory=list)  # such as ("Diagram", its text)
    inserts: list[list[Block]] = field(default_factory=list)  # other files, shown in the body
    stand_ins: dict[int, str] = field(default_factory=dict)  # characters, and what they stand for
    held: list[str] = field(default_factory=list)  # the file's text, to compare with what is read
    gap: str | None = None


def convert(data: bytes, kind: Any) -> Any:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise Unreadable("protected by a password") from error
    except anydoc.ConvertError as error:
        raise Unreadable(
            f"damaged, or not in the format that its extension says ({error})"
        ) from error


def text_of(data: bytes, kind: Any) -> str:
    return _Body(Flow(""), {}, Extras()).text_of(convert(data, kind).blocks)


def write_page(flow: Flow, source: Any, extras: Extras) -> Content:
    body = _Body(flow, {note.id: number for number, note in enumerate(source.notes, 1)}, extras)
    body.write(source.blocks)
    for number, note in enumerate(source.notes, 1):
        flow.paragraph(f"[{note.kind.capitalize()} {number}] {body.text_of(note.blocks)}")
    flow.figures(extras.figures)
    flow.asides(extras.margins)
    flow.deletions(extras.deleted)
    flow.hidden(extras.hidden)
    only_pictures = source.assets and not any(body.text_of([block]) for block in source.blocks)
    return flow.end_page("it has pictures and no text" if only_pictures else extras.gap)


class _Body:
    def __init__(self, flow: Flow, notes: dict[str, int], extras: Extras) -> None:
        self.flow, self.notes, self.extras = flow, notes, extras

    def write(self, blocks: list[Any], label: str = "") -> None:
        for width, run in groupby(blocks, key=lambda block: len(self._tabbed(block))):
            alike = list(run)
            rows = list(map(self._tabbed, alike)) if width > 1 and not label else []
            if sum(bool(read_figure(seen(row[-1]))) for row in rows) > 1:
                self.flow.table(
                    [Cell(r, c, t) for r, row in enumerate(rows) for c, t in enumerate(row)]
                )
            else:
                self._write_blocks(alike, label)
            label = ""

    def _tabbed(self, block: Any) -> list[str]:
        """The parts of a paragraph that tabs set apart."""
        text = self._inline(block.content or [], TAB) if block.kind == "paragraph" else ""
        return list(filter(None, map(one_line, text.split(TAB)))) if TAB in text else []

    def _write_blocks(self, blocks: list[Any], label: str) -> None:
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
            elif number := self._insert_number(block):
                self.flow.insert(self.extras.inserts[int(number)])
            else:
                self.flow.paragraph(f"{label} {block.text or self._inline(block.content or [])}")
            label = ""

    def _insert_number(self, block: Any) -> str:
        text = self._inline(block.content or []) if self.extras.inserts else ""
        return text.removeprefix(INSERT) if text.startswith(INSERT) else ""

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
            text = self.text_of(cell.blocks)
            cells.append(cell_of_lines(row, col, text, cell.row_span, cell.col_span))
            cells[-1].bold = bool(runs) and all(run.style.bold for run in runs)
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
            elif number := self._insert_number(block):
                texts.append(_marked_wording(self.extras.inserts[int(number)]))
            else:
                texts.append(
                    block.text
                    or self._inline(block.content or [])
                    or self.text_of(block.blocks or [])
                )
        return "\n".join(texts).strip()

    def _inline(self, content: list[Any], tab: str = "\t") -> str:
        texts = []
        for run in content:
            if run.kind == "note_ref":
                texts.append(f"[^{self.notes.get(run.note_id, '')}]")
            elif run.style and run.style.strike and run.text.strip():
                texts.append(run.text if HIDDEN in run.text else marked(run.text, STRUCK))
            elif run.kind == "checkbox":
                texts.append(check_box(run.checked))
            else:
                texts.append(
                    "\n"
                    if run.kind == "line_break"
                    else run.text or self._inline(run.content or [])
                )
        text = _in_pattern("".join(texts)).replace(TAB, tab)
        return text.translate(self.extras.stand_ins) if self.extras.stand_ins else text


def _marked_wording(blocks: list[Block]) -> str:
    marks = {Deletion: STRUCK, Hidden: HIDDEN}
    texts = ((PageContent(0, "", [block]).wording, marks.get(type(block))) for block in blocks)
    return "\n".join(marked(text, mark) if mark else text for text, mark in texts)


def _items(found: Any) -> list[tuple[str, Any]]:
    numbered = enumerate(found.items, found.start)
    return [
        (_in_pattern(item.marker_label or "") or _marker(found.marker, number), item)
        for number, item in numbered
    ]


def _in_pattern(text: str) -> str:
    """A clause number that comes with its pattern: "⟦12.3.a⟧%1%.%2%(%3%)⟧" is "12.3(a)"."""

    def shown(match: re.Match[str]) -> str:
        parts = iter(match[1].split("."))
        return re.sub(r"%\d+%", lambda _: next(parts, ""), match[2])

    return re.sub(r"⟦([\w.]+)⟧(.*?)⟧", shown, text) if "⟦" in text else text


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
