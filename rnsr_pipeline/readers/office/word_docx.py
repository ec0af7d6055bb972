"""Rewrite in a DOCX file what anydoc would drop or misread, and take out its margins."""

import re
import zipfile
from pathlib import PurePosixPath
from typing import Any

from lxml import etree

from rnsr_pipeline.model.content import Block
from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.readers.flow import raised
from rnsr_pipeline.readers.office.anydoc_adapter import INSERT, Extras
from rnsr_pipeline.readers.office.docx_looks import Looks, is_on, value_of
from rnsr_pipeline.readers.office.lost_text import runs_in
from rnsr_pipeline.readers.office.package import read_xml, rewritten
from rnsr_pipeline.readers.office.package_text import figure_texts, links_of
from rnsr_pipeline.readers.symbol_fonts import check_box, in_unicode
from rnsr_pipeline.readers.unseen import TAB

_PART = re.compile(r"word/(document|header|footer|comments|footnotes|endnotes)\d*\.xml")
_MARGINS = {"header": "Header", "footer": "Footer", "comments": "Comment"}
_CHARACTERS = {"noBreakHyphen": "-", "tab": TAB, "ptab": TAB}
_INSERT_READERS = {
    ".mht": "mail",
    ".mhtml": "mail",
    ".txt": "text",
    ".docx": "word",
    ".rtf": "word",
}


def prepare_docx(package: zipfile.ZipFile, data: bytes) -> tuple[bytes, Extras]:
    extras, looks, changed = Extras(), Looks(package), {}
    for name in sorted(filter(_PART.fullmatch, package.namelist())):
        root, kind = read_xml(package, name), _PART.findall(name)[0]
        edits = [
            _unwrap(root),
            _mark_superscripts(root),
            _spell_out_characters(root),
            _show_form_fields(root),
            looks.apply(root),
            _take_inserts(package, name, root, extras),
        ]
        if any(edits):
            changed[name] = etree.tostring(root, encoding="utf-8")
        for copy in root.findall(".//{*}Fallback"):  # a text box is stored twice
            copy.clear()
        changes = root.iter("{*}del", "{*}moveFrom")
        extras.deleted += [
            "".join(change.itertext("{*}delText", "{*}t", with_tail=False)) for change in changes
        ]
        if kind in _MARGINS:
            extras.margins += [
                (_MARGINS[kind], _text(part)) for part in (root if kind == "comments" else [root])
            ]
        if next(root.iter("{*}graphicData"), None) is not None:
            extras.figures += figure_texts(package, name)
    extras.held = [run for run in runs_in(package, changed) if not run.startswith(INSERT)]
    return rewritten(package, changed) if changed else data, extras


def _unwrap(root: Any) -> bool:
    """Lift rows and cells out of content controls, and words from under their pronunciation."""
    wrappers = [
        wrapper
        for wrapper in root.iter("{*}sdt", "{*}customXml")
        if _name(next(wrapper.iterancestors("{*}tbl", "{*}tc"), root)) == "tbl"
    ]
    for wrapper in wrappers:
        _replace(wrapper, wrapper.find("{*}sdtContent") if _name(wrapper) == "sdt" else wrapper)
    rubies = list(root.iter("{*}ruby"))
    for ruby in rubies:
        _replace(ruby, ruby.findall("{*}rubyBase//{*}t"))
    return bool(wrappers or rubies)


def _replace(element: Any, children: Any) -> None:
    for child in list(() if children is None else children):
        element.addprevious(child)
    element.getparent().remove(element)


def _mark_superscripts(root: Any) -> bool:
    styles = [style for style in root.iter("{*}vertAlign") if "superscript" in style.values()]
    texts = [
        text for style in styles for text in style.getparent().getparent().iterchildren("{*}t")
    ]
    for text in texts:
        text.text = raised(text.text or "")
    return bool(texts)


def _spell_out_characters(root: Any) -> bool:
    """Those that are stored as elements. A paragraph's tab stops are also called "tab"."""
    elements = root.iter("{*}sym", *(f"{{*}}{name}" for name in _CHARACTERS))
    found = [element for element in elements if _name(element.getparent()) == "r"]
    for element in found:
        text = _CHARACTERS.get(_name(element)) or in_unicode(
            chr(max(int(value_of(element, "char") or "0", 16), ord(" "))),
            value_of(element, "font"),
        )
        is_deleted = _name(element.getparent().getparent()) == "del"
        element.tag, element.text = _tag(element, "delText" if is_deleted else "t"), text
    return bool(found)


def _show_form_fields(root: Any) -> bool:
    """A check box or drop-down of the older kind has its state in its settings, and no text."""
    fields = list(root.iter("{*}checkBox", "{*}ddList"))
    for field in fields:
        states = [
            s for name in ("checked", "result", "default") for s in field.findall(f"{{*}}{name}")
        ]
        if _name(field) == "checkBox":
            text = check_box(bool(states) and is_on(states[0]))
        else:
            entries = [value_of(entry) for entry in field.iterfind("{*}listEntry")]
            text = "".join(entries[int(value_of(states[0]) or 0) if states else 0 :][:1])
        field.getparent().getparent().addprevious(_text_element(field, text))
    return bool(fields)


def _take_inserts(package: zipfile.ZipFile, name: str, root: Any, extras: Extras) -> bool:
    """Read the HTML, RTF or other files that Word shows as a part of the document."""
    places = list(root.iter("{*}altChunk"))
    links = links_of(package, name) if places else {}
    for place in places:
        blocks: list[Block] = []
        try:
            part = links[value_of(place, "id")].part
            data = package.read(part)
            suffix = ".docx" if data.startswith(b"PK") else PurePosixPath(part).suffix.lower()
            reader = _INSERT_READERS.get(suffix, "html")
            blocks = by_format.read_insert(reader, data)
        except (KeyError, Unreadable):
            extras.gap = "a file that is inserted in it cannot be read"
        place.clear()
        place.tag = _tag(place, "p")
        run = etree.SubElement(place, _tag(place, "r"))
        run.append(_text_element(place, f"{INSERT}{len(extras.inserts)}"))
        extras.inserts.append(blocks)
    return bool(places)


def _text_element(beside: Any, text: str) -> Any:
    element = beside.makeelement(_tag(beside, "t"))
    element.text = text
    return element


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _tag(beside: Any, name: str) -> str:
    """In the same namespace, of which Word has two."""
    return f"{beside.tag.rpartition('}')[0]}}}{name}"


def _text(part: Any) -> str:
    nodes = part.iter("{*}t", "{*}p", "{*}br")
    texts = ((node.text or "") if node.tag.endswith("}t") else " " for node in nodes)
    return "".join(texts).replace(TAB, " ")
