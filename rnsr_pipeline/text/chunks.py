"""Cut pages into chunks: at headings, and otherwise by length with an overlap."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from rnsr_pipeline.model.document import Document
from rnsr_pipeline.text.outline import Section, section_at

SHORTEST_PART = 60  # characters; a heading straight after another stays with it
_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")


class Chunk(Struct, array_like=True, gc=False):
    page: int
    char_start: int
    char_end: int
    section: int


def build_chunks(
    document: Document, sections: list[Section], size: int, overlap: int
) -> list[Chunk]:
    starts = defaultdict(list)
    for section in sections:
        starts[section.page_start].append(section.char_start)
    chunks = []
    for page in document.pages:
        cuts = [0]
        for start in starts[page.number]:
            if start - cuts[-1] >= SHORTEST_PART:
                cuts.append(start)
        for first, last in pairwise([*cuts, len(page.text)]):
            for start, end in split_text(page.text, first, last, size, overlap):
                chunks.append(
                    Chunk(page.number, start, end, section_at(sections, page.number, end - 1))
                )
    return chunks


def split_text(
    text: str, start: int, end: int, size: int, overlap: int
) -> Iterator[tuple[int, int]]:
    """Ranges of at most `size` characters that cover all but the white space of a range."""
    while start < end:
        stop = end
        if end - start > size:
            breaks = (text.rfind(mark, start + size // 2, start + size) for mark in _BREAKS)
            stop = next((at + 1 for at in breaks if at >= 0), start + size)
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        if stop == end:
            return
        word_starts = [text.find(mark, stop - overlap, stop) + 1 for mark in " \n"]
        start = min((at for at in word_starts if at), default=stop - overlap)
