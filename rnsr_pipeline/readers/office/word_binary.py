"""Rewrite in a Word 97-2003 file what anydoc would drop or misread. See [MS-DOC].

The file finds its formatting by each character's place, so every edit keeps the text's length.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

import olefile

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.office import doc_structure
from rnsr_pipeline.readers.office.anydoc_adapter import Extras
from rnsr_pipeline.readers.office.doc_structure import Piece, Properties
from rnsr_pipeline.readers.office.ole import open_compound, read_stream
from rnsr_pipeline.readers.symbol_fonts import in_unicode, symbol_font

_FLAGS, _STORY_LENGTHS, _SHAPES_SIZE = 0x0A, 0x4C, 0x1DE
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STORIES = (None, None, "Header or footer", None, "Comment", None, "Text box", "Text box")
_DELETED, _STRUCK, _STRUCK_TWICE, _VANISHED, _POSITION = 0x0800, 0x0837, 0x2A53, 0x083C, 0x2A48
_STYLE, _FONT, _SYMBOL, _HAS_DATA, _DATA_PLACE = 0x4A30, 0x4A4F, 0x6A09, 0x0806, 0x6A03
_COLOUR, _WHITE = 0x6870, b"\xff\xff\xff\0"
# A highlight, the shading of characters and paragraphs in two forms each, and being in a table.
_BACKDROPS = {0x2A0C, 0x4866, 0xCA71, 0x442D, 0xC64D, 0x2416}
_ON, _SUPERSCRIPT = (b"\x01", b"\x81"), b"\x01"
_CELL_END = b"\x07"
_OPTIONAL_HYPHEN = "\x1f"  # takes a character's place and shows nothing
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FIELD_CODE = re.compile(r"\x13[^\x13\x14\x15]*[\x14\x15]|[\x00-\x08\x13-\x15\x1f]")
_INSTRUCTION = re.compile(r"\x13[^\x13\x14\x15]*(?:\x15|\x14([^\x13\x14\x15]*)\x15)")
_RARE = "¤¦¬¶^`~|\\{}«»·®©§±°"  # one byte each, and the same in the Windows code pages
_PRIVATE_USE = range(0xE000, 0xF000)


def prepare_doc(data: bytes) -> tuple[bytes, Extras]:
    compound = open_compound(data)
    stream = read_stream(compound, "WordDocument")
    version, (flags,) = stream[2], struct.unpack_from("<H", stream, _FLAGS)
    if flags & _ENCRYPTED:
        raise Unreadable("protected by a password")
    if version < 0xC0 and not stream[3]:
        raise Unreadable("a Word 95 or earlier file; save it as DOCX")
    table = read_stream(compound, "1Table" if flags & _SECOND_TABLE else "0Table")
    text = _Text(stream, list(doc_structure.pieces_of(stream, table)))
    fonts, extras = doc_structure.fonts_of(stream, table), text.extras
    formatted = _formatted_runs(stream, table)
    worded = (run for run in formatted if stream[run[0] : run[1]].rstrip(b"\0") != _CELL_END)
    for apart, runs in groupby(worded, key=lambda run: _apart(run[2])):
        if apart:
            places = [(start, end) for start, end, _ in runs]
            taken = text.take(places[0][0], places[-1][1])
            (extras.hidden if apart == "hidden" else extras.deleted).append(_printed(taken))
            continue
        for start, end, properties in runs:
            if properties.get(_HAS_DATA) in _ON and compound.exists("Data"):
                field = read_stream(compound, "Data"), _number(properties, _DATA_PLACE)
                text.replace_field(start, doc_structure.shown_by_form_field(*field))
            else:
                _show_characters(text, start, end, properties, fonts)
    whole, lengths = text.whole(), struct.unpack_from("<8i", stream, _STORY_LENGTHS)
    for kind, (start, end) in zip(_STORIES, pairwise([0, *accumulate(lengths)]), strict=True):
        lines = _printed(whole[start:end]).translate(extras.stand_ins).split("\r")
        extras.margins += [(kind, line) for line in lines if kind]
        extras.held += lines
    copy = io.BytesIO(data)
    olefile.OleFileIO(copy, write_mode=True).write_stream("WordDocument", bytes(text.stream))
    return copy.getvalue(), extras


def _printed(text: str) -> str:
    """Without the instructions of fields, which may be nested."""
    count = 1
    while count:
        text, count = _INSTRUCTION.subn(lambda field: field[1] or "", text)
    return _FIELD_CODE.sub("", text.replace("\x02", " ").replace("\x07", " ").replace("\x1e", "-"))


def _formatted_runs(stream: bytes, table: bytes) -> Iterator[tuple[int, int, Properties]]:
    """Runs, cut at the ends of paragraphs, with their styles' properties under their own."""
    styles = doc_structure.styles_of(stream, table)
    paragraphs = sorted(doc_structure.paragraphs_of(stream, table))
    ends = [end for _, end, _, _ in paragraphs]
    has_shapes = any(stream[_SHAPES_SIZE : _SHAPES_SIZE + 4])
    for start, end, own in doc_structure.runs_of(stream, table):
        for index in range(bisect_right(ends, start), len(ends)):
            first, last, style, packed = paragraphs[index]
            if first >= end:
                break
            of_characters = styles.get(_number(own, _STYLE), {}) if _STYLE in own else {}
            inherited = styles.get(style, {}) | of_characters
            properties = inherited | own
            for code in (_STRUCK, _STRUCK_TWICE, _VANISHED):
                if own.get(code, b"") >= b"\x80":  # as its style has it, or the opposite
                    is_on = (inherited.get(code) in _ON) != (own[code] == b"\x81")
                    properties[code] = bytes([is_on])
            if own.get(_COLOUR) == _WHITE and not has_shapes:
                around = properties | doc_structure.unpacked(packed)
                if not any(any(around.get(code, b"")) for code in _BACKDROPS):
                    properties[_VANISHED] = _ON[0]
            yield max(start, first), min(end, last), properties


def _apart(properties: Properties) -> str:
    if any(properties.get(code) in _ON for code in (_DELETED, _STRUCK, _STRUCK_TWICE)):
        return "deleted"
    return "hidden" if properties.get(_VANISHED) in _ON else ""


def _number(properties: Properties, code: int) -> int:
    return int.from_bytes(properties.get(code, b""), "little")


def _show_characters(
    text: "_Text", start: int, end: int, properties: Properties, fonts: list[str]
) -> None:
    """Put symbols and superscripts in the place of the characters that are stored for them."""
    symbol, number = divmod(_number(properties, _SYMBOL), 1 << 16)
    number = number if symbol else _number(properties, _FONT)
    font = symbol_font(fonts[number]) if number < len(fonts) else ""
    if symbol or font or properties.get(_POSITION) == _SUPERSCRIPT:
        for piece, stored in text.within(start, end):
            shown = stored.replace("(", chr(symbol)) if symbol else stored
            shown = in_unicode(shown, font) if symbol or font else shown.translate(_RAISED)
            text.write(piece, list(shown))


class _Text:
    """The characters of the document's stream."""

    def __init__(self, stream: bytes, pieces: list[Piece]) -> None:
        self.stream, self.extras, self._pieces = bytearray(stream), Extras(), pieces
        used = self.whole()
        self._free = {
            "cp1252": (character for character in _RARE if character not in used),
            "utf-16-le": (chr(code) for code in _PRIVATE_USE if chr(code) not in used),
        }
        self._stand_ins: dict[tuple[str, str], str] = {}

    def whole(self) -> str:
        return "".join(text for _, text in self.within(0, len(self.stream)))

    def within(self, start: int, end: int) -> Iterator[tuple[Piece, str]]:
        for first, last, encoding in self._pieces:
            if (low := max(start, first)) < (high := min(end, last)):
                yield (low, high, encoding), self.stream[low:high].decode(encoding, "replace")

    def take(self, start: int, end: int) -> str:
        """Paragraph, cell and field marks stay, so that the structure holds."""
        found = list(self.within(start, end))
        for piece, text in found:
            self.write(piece, list(re.sub(r"[^\x00-\x1d]", _OPTIONAL_HYPHEN, text)))
        return "".join(text for _, text in found)

    def replace_field(self, inside: int, shown: str) -> None:
        for first, last, encoding in self._pieces if shown else ():
            if first <= inside < last:
                start = self.stream.rfind("\x13".encode(encoding), first, inside)
                end = self.stream.find(closing := "\x15".encode(encoding), inside, last)
                if min(start, end) < 0:
                    self.extras.gap = "a check box or drop-down cannot be read"
                else:
                    self.write((start, end + len(closing), encoding), [shown])

    def write(self, piece: Piece, texts: list[str]) -> None:
        """Each text takes the place of one character."""
        start, end, encoding = piece
        data = "".join(self._as_one(text, encoding) for text in texts).encode(encoding, "replace")
        filler = _OPTIONAL_HYPHEN.encode(encoding)
        self.stream[start:end] = (data + filler * (end - start))[: end - start]

    def _as_one(self, text: str, encoding: str) -> str:
        """What cannot be stored as one character is stood for by one that the file never uses."""
        if len(text) == 1 and text.encode(encoding, "ignore"):
            return text
        if (text, encoding) not in self._stand_ins:
            if not (stand_in := next(self._free[encoding], "")):
                self.extras.gap = "some of its symbols cannot be read; save it as DOCX"
                return "?"
            self._stand_ins[text, encoding], self.extras.stand_ins[ord(stand_in)] = stand_in, text
        return self._stand_ins[text, encoding]
