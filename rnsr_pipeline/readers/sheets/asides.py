"""What stands on an XLSX or XLSB sheet outside its cells: comments, text boxes and controls."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.office.package_text import drawn_paragraphs, figure_texts, links_of
from rnsr_pipeline.readers.symbol_fonts import check_box

MOST_PAGING_WORDS = 2  # around a page's number
_LENIENT = etree.XMLParser(recover=True, resolve_entities=False)  # Excel's VML has bare <br> tags
# Not the copy of a control, nor what an older program shows in the place of a chart.
_TEXT_BOXES = etree.XPath(
    "//*[local-name() = 'sp']"
    "[not(.//*[local-name() = 'compatExt'] or ancestor::*[local-name() = 'Fallback'])]"
)
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|K\d\d[+-]\d{3}|\d+|[^&])')


def comment_on(address: str, text: str) -> tuple[str, str]:
    return f"Comment on {address}", text


def margin(kind: str, text: str) -> tuple[str, str]:
    """A printed header or footer, without its codes, and without a part such as "Page 1 of 2"."""
    kept = []
    for part in re.split("&[LCR]", text.replace("&&", "\0")):
        words = _MARGIN_CODE.sub(" ", part).replace("\0", "&").split()
        kept += words if "&P" not in part or len(words) > MOST_PAGING_WORDS else []
    return kind, " ".join(kept)


def asides_of(package: zipfile.ZipFile, sheet: str) -> Iterator[tuple[str, str]]:
    for kind, part in links_of(package, sheet).values():
        if kind == "comments" and part.endswith(".xml"):
            yield from _notes(read_xml(package, part))
        elif kind == "threadedComment":
            for comment in read_xml(package, part).iter("{*}threadedComment"):
                yield comment_on(comment.get("ref"), comment.findtext("{*}text", ""))
        elif kind == "drawing":
            drawing = read_xml(package, part)
            for shape in _TEXT_BOXES(drawing):
                yield "Text box", " ".join(drawn_paragraphs(shape))
            yield from figure_texts(package, part)
        elif kind == "vmlDrawing" and b"ClientData" in (data := package.read(part)):
            yield from _controls(etree.fromstring(data.replace(b"<br>", b" "), _LENIENT))


def _notes(root: Any) -> Iterator[tuple[str, str]]:
    """A threaded comment has a copy among the notes, under an author that starts with "tc="."""
    authors = [author.text or "" for author in root.iter("{*}author")]
    copies = {str(number) for number, author in enumerate(authors) if author.startswith("tc=")}
    for note in root.iter("{*}comment"):
        if note.get("authorId") not in copies:
            yield comment_on(note.get("ref"), "".join(note.itertext("{*}t", with_tail=False)))


def _controls(root: Any) -> Iterator[tuple[str, str]]:
    for control in root.iter("{*}ClientData"):
        label = "".join(
            t for box in control.itersiblings("{*}textbox", preceding=True) for t in box.itertext()
        )
        if control.get("ObjectType") in ("Checkbox", "Radio"):
            label = f"{check_box(control.findtext('{*}Checked', '').strip() == '1')} {label}"
        if control.get("ObjectType") != "Note":
            yield "Control", label
