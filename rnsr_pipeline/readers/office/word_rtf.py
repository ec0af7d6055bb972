"""Rewrite in an RTF file what anydoc would drop or misread, and take out margins and deletions."""

import re
from dataclasses import dataclass, replace

from rnsr_pipeline.readers.office.anydoc_adapter import Extras, text_of
from rnsr_pipeline.readers.symbol_fonts import check_box, in_unicode, symbol_font
from rnsr_pipeline.readers.unseen import END, HIDDEN, TAB

_NAMES = {b"header": "Header", b"footer": "Footer", b"annotation": "Comment", b"shptxt": "Text box"}
_MARGINS = _NAMES | {
    name + side: _NAMES[name] for name in (b"header", b"footer") for side in (b"l", b"r", b"f")
}
_TEXT_WORDS = set(b"u tab line emdash endash lquote rquote ldblquote rdblquote bullet".split())
_NOT_PROSE = set(b"fonttbl colortbl stylesheet info pict fldinst listtext pntext".split())
_SHADINGS = set(b"highlight cb chcbpat cbpat".split())
_SETTINGS = set(b"plain pard deleted super nosupersub v f cf uc intbl field footnote".split())
_KNOWN = b"|".join(sorted({*_MARGINS, *_TEXT_WORDS, *_NOT_PROSE, *_SHADINGS, *_SETTINGS}))
# Most control words mean nothing here, and a run of them is one token.
_TOKEN = re.compile(
    rb"\\'[0-9a-fA-F]{2}|\\(%s)(?![a-zA-Z])(-?\d+)? ?" % _KNOWN
    + rb"|((?:\\(?!(?:%s)(?![a-zA-Z]))[a-zA-Z]+(?:-?\d+)? ?)+|\\\*|[{}])" % _KNOWN
    + rb"|\\.|[^\\{}]+",
    re.DOTALL,
)
_FONT = re.compile(rb"\\f(\d+)(?:\\[a-z]+\d* ?|\{[^{}]*\}|\s)*([^\\{};]+)(?:\{[^{}]*\})?;")
_BACKDROP = re.compile(rb"\\(?:shp|background|do)\b")
_SYMBOL_FIELD = re.compile(rb'SYMBOL (\d+) \\\\f "([^"]+)"')
_DEFAULT_RESULT = 25  # of a form field that is as it was made


@dataclass
class _Group:
    into: list[bytes]
    deleted: bool = False
    raised: bool = False
    hidden: bool = False
    white: bool = False
    shaded: bool = False
    symbol_font: str = ""
    is_prose: bool = True
    fallback_length: int = 1  # the characters after each Unicode one, for older programs
    opens_margin: bool = False
    field_start: tuple[int, int] | None = None  # in the file, and in `into`


def prepare_rtf(data: bytes) -> tuple[bytes, Extras]:
    rewriter = _Rewriter(data)
    margins = [(name, rewriter.text_of(tokens)) for name, tokens in rewriter.margins]
    deleted = [rewriter.text_of(tokens) for tokens in rewriter.deleted if tokens]
    return b"".join(rewriter.body), Extras(margins, deleted)


class _Rewriter:
    def __init__(self, data: bytes) -> None:
        self.body: list[bytes] = []
        self.margins: list[tuple[str, list[bytes]]] = []
        self.deleted: list[list[bytes]] = [[]]
        self._data, self._groups = data, [_Group(self.body)]
        self._fonts, self._whites = _symbol_fonts(data), _unbacked_whites(data)
        self._has_shaded_cells = b"\\clcbpat" in data
        self._fallback = 0  # how much of one is still to come
        self._is_hiding = False
        for match in _TOKEN.finditer(data):
            token, word = match[0], match[1]
            if word in _TEXT_WORDS or not (word or match[3]):
                self._write_text(token, word, match[2])
                continue
            self._stop_hiding()
            self._fallback = 0
            if token == b"}":
                self._close_group(match.end())
            elif word in _MARGINS:
                self._open_margin(_MARGINS[word])
            else:
                group = self._groups[-1]
                if token == b"{":
                    self._groups.append(replace(group, opens_margin=False, field_start=None))
                elif token == b"\\*":
                    group.is_prose = False
                elif word:
                    self._set(group, word, int(match[2] or 1), match.start())
                group.into.append(token)

    def text_of(self, tokens: list[bytes]) -> str:
        codepage = re.search(rb"\\ansicpg\d+", self._data[:500])
        opening = b"{\\rtf1\\ansi" + (codepage[0] if codepage else b"") + b" "
        return text_of(opening + b"".join(tokens) + b"\\par}", "rtf")

    def _set(self, group: _Group, word: bytes, number: int, place: int) -> None:
        if word == b"f":
            group.symbol_font = self._fonts.get(number, "")
        elif word == b"cf":
            group.white = number in self._whites
        elif word == b"plain":
            group.deleted = group.raised = group.hidden = group.white = False
            group.symbol_font = ""
        elif word == b"pard":
            group.shaded = False
        elif word in _SHADINGS or word == b"intbl":
            group.shaded |= self._has_shaded_cells if word == b"intbl" else number > 0
        elif word == b"deleted":
            group.deleted = number != 0
        elif word == b"v":
            group.hidden = number != 0
        elif word in (b"super", b"nosupersub"):
            group.raised = word == b"super"
        elif word == b"uc":
            group.fallback_length = number
        elif word == b"field":
            group.field_start = place, len(group.into)
        else:
            group.is_prose = word == b"footnote"

    def _open_margin(self, name: str) -> None:
        group = self._groups[-1]
        group.into.append(b"\\ignored " if group.into[-1:] == [b"\\*"] else b"")
        self.margins.append((name, []))
        self._groups[-1] = _Group(self.margins[-1][1], shaded=True, opens_margin=True)

    def _close_group(self, end: int) -> None:
        group = self._groups.pop() if self._groups[1:] else self._groups[0]
        if group.field_start:
            start, written = group.field_start
            if shown := self._shown_by_field(self._data[start:end]):
                group.into[written:] = [
                    _escaped(f"{HIDDEN}{shown}{END}" if group.hidden else shown)
                ]
        (self._groups[-1] if group.opens_margin else group).into.append(b"}")

    def _shown_by_field(self, field: bytes) -> str:
        """A symbol, check box or drop-down is stored as an instruction, with no result."""
        if field.count(b"\\fldinst") > 1:
            return ""
        if symbol := _SYMBOL_FIELD.search(field):
            return in_unicode(chr(int(symbol[1]) & 0xFF), symbol[2].decode("latin-1"))
        results = dict(re.findall(rb"\\ff(res|defres)(\d+)", field))
        result = int(results.get(b"res", _DEFAULT_RESULT))
        result = int(results.get(b"defres", 0)) if result == _DEFAULT_RESULT else result
        if b"FORMCHECKBOX" in field:
            return check_box(result == 1)
        entries = re.findall(rb"(?s)\\ffl\b ?((?:\\.|[^\\{}])*)", field)
        return self.text_of(entries[result : result + 1]) if entries else ""

    def _write_text(self, token: bytes, word: bytes | None, number: bytes | None) -> None:
        group = self._groups[-1]
        if group.deleted:
            self.deleted[-1].append(token)
            return
        if self.deleted[-1] and token.strip():
            self.deleted.append([])
        if word in (b"tab", b"line"):
            self._stop_hiding()
            token = _escaped(TAB) if word == b"tab" else token
        elif group.is_prose:
            if not self._is_hiding and (group.hidden or (group.white and not group.shaded)):
                self._is_hiding = True
                group.into.append(_escaped(HIDDEN))
            if group.symbol_font:
                token = self._symbols(token, number, group)
            elif group.raised and token.strip().isdigit():
                token = b"[^%s]" % token.strip()
        group.into.append(token)

    def _symbols(self, token: bytes, code: bytes | None, group: _Group) -> bytes:
        if code:
            text, self._fallback = chr(int(code) & 0xFFFF), group.fallback_length
        elif token.startswith(b"\\") and token[1:2] not in b"'\\{}":
            return token
        else:
            is_hex = token.startswith(b"\\'")
            text = chr(int(token[2:], 16)) if is_hex else token.decode("latin-1")
            text = re.sub(r"^\\(?=.)|[\r\n]", "", text)
            text, self._fallback = text[self._fallback :], max(0, self._fallback - len(text))
        return _escaped(in_unicode(text, group.symbol_font))

    def _stop_hiding(self) -> None:
        if self._is_hiding:
            self._is_hiding = False
            self._groups[-1].into.append(_escaped(END))


def _escaped(text: str) -> bytes:
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("h")
    return b"{\\uc0%s}" % b"".join(b"\\u%d " % unit for unit in units)


def _symbol_fonts(data: bytes) -> dict[int, str]:
    table = re.search(rb"(?s)\\fonttbl.*?;\s*\}\s*\}", data)
    fonts = _FONT.findall(table[0]) if table else []
    return {int(number): symbol_font(name.decode("latin-1")) for number, name in fonts}


def _unbacked_whites(data: bytes) -> set[int]:
    """The numbers of the colour white, unless the file has a shape that could stand behind it."""
    table = re.search(rb"\\colortbl([^}]*)", data)
    colours = table[1].split(b";") if table and not _BACKDROP.search(data) else []
    return {n for n, colour in enumerate(colours) if b"\\red255\\green255\\blue255" in colour}
