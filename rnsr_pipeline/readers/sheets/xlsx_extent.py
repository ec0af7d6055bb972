"""How far an XLSX sheet reaches, and the same sheet with its empty rows and columns closed up."""

import re
import zipfile

from rnsr_pipeline.readers.sheets.far_cells import Places, is_mostly_empty
from rnsr_pipeline.readers.sheets.styles import address_of, place_of

SEARCHED_WHOLE = 1 << 18  # bytes; a larger sheet is believed when it states its own extent
_STATED = re.compile(rb'dimension ref="\w+:([A-Z]+\d+)"')
_ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"')
_UNFILLED = re.compile(rb"<(?:\w+:)?(?:c|row)\b[^>]*/>")
_ROW_NUMBER = re.compile(rb'(<(?:\w+:)?row\b[^>]*?) r="\d+"')
_MERGED = re.compile(rb'mergeCell ref="(\w+):(\w+)"')


def has_far_cell(package: zipfile.ZipFile, part: str) -> bool:
    size = package.getinfo(part).file_size
    with package.open(part) as stream:
        xml = stream.read(SEARCHED_WHOLE)
        if size > SEARCHED_WHOLE and (stated := _STATED.search(xml)):
            last = stated[1]
        elif addresses := _ADDRESS.findall(xml + stream.read()):
            widest = max({letters for letters, _ in addresses}, key=lambda text: (len(text), text))
            last = widest + addresses[-1][1]
        else:
            return False
    row, col = place_of(last.decode())
    return is_mostly_empty((row + 1) * (col + 1), size)


def closed_up(xml: bytes) -> tuple[bytes, Places]:
    xml = _ROW_NUMBER.sub(rb"\1", _UNFILLED.sub(b"", xml))
    filled = [place_of(b"".join(address).decode()) for address in _ADDRESS.findall(xml)]
    places = Places.of((row for row, _ in filled), (col for _, col in filled))
    moved = (address_of(places.rows[row], places.columns[col]) for row, col in filled)
    return _ADDRESS.sub(lambda _: b' r="%s"' % next(moved).encode(), xml), places


def merged_in(xml: bytes) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    return [(place_of(a.decode()), place_of(b.decode())) for a, b in _MERGED.findall(xml)]
