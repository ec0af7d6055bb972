"""Word-processor files, as one page, with tracked changes read as accepted."""

import re
import zipfile
from typing import Any

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers.flow import Flow, raised
from rnsr_pipeline.readers.office.anydoc_adapter import TAB, Extras, convert, write_page
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.open_document import prepare_odt
from rnsr_pipeline.readers.office.package import open_package, read_xml, rewritten
from rnsr_pipeline.readers.office.word_binary import prepare_doc
from rnsr_pipeline.readers.office.word_rtf import prepare_rtf

_PART = re.compile(r"word/(document|header|footer|comments|footnotes|endnotes)\d*\.xml")
_MARGINS = {"header": "Header", "footer": "Footer", "comments": "Comment"}


def read_word(data: bytes) -> Content:
    """By content, since a file called .doc is often RTF or HTML."""
    if data.startswith(OLE):
        kind, (data, extras) = "doc", prepare_doc(data)
    elif data.lstrip().startswith(b"{\\rtf"):
        kind, (data, extras) = "rtf", prepare_rtf(data)
    elif not data.startswith(b"PK") and re.search(rb"(?i)<html", data[:2_000]):
        from rnsr_pipeline.readers.text.html import read_html

        return read_html(data)
    elif "content.xml" in (package := open_package(data)).namelist():
        kind, (data, extras) = "odt", prepare_odt(package)
    else:
        kind, (data, extras) = "docx", _prepare_docx(package, data)
    return write_page(Flow("anydoc"), convert(data, kind), extras)


def _prepare_docx(package: zipfile.ZipFile, data: bytes) -> tuple[bytes, Extras]:
    extras = Extras()
    for name in sorted(filter(_PART.fullmatch, package.namelist())):
        root, kind = read_xml(package, name), _PART.findall(name)[0]
        if kind == "document" and _mark_superscripts(root) | _mark_tabs(root):
            data = rewritten(package, {name: root})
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
    return data, extras


def _mark_superscripts(root: Any) -> bool:
    styles = [style for style in root.iter("{*}vertAlign") if "superscript" in style.values()]
    texts = [
        text for style in styles for text in style.getparent().getparent().iterchildren("{*}t")
    ]
    for text in texts:
        text.text = raised(text.text or "")
    return bool(texts)


def _mark_tabs(root: Any) -> bool:
    tabs = root.findall(".//{*}r/{*}tab")
    for tab in tabs:
        tab.tag, tab.text = tab.tag.removesuffix("ab"), TAB
    return bool(tabs)


def _text(part: Any) -> str:
    nodes = part.iter("{*}t", "{*}p", "{*}tab", "{*}br")
    return "".join((node.text or "") if node.tag.endswith("}t") else " " for node in nodes)
