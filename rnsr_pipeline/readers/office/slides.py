"""Presentations. A slide is a page, with its speaker notes."""

import re
import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers import docling_adapter
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.office import anydoc_adapter
from rnsr_pipeline.readers.office.lost_text import list_loss, runs_in
from rnsr_pipeline.readers.office.odf_looks import Looks, attribute
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.open_document import (
    held_text,
    mark_superscripts,
    parts_of,
    take_extras,
)
from rnsr_pipeline.readers.office.package import open_package, read_xml, rewritten
from rnsr_pipeline.readers.office.package_text import (
    drawn_paragraphs,
    figure_texts,
    hide_drawn_text,
    links_of,
    mark_drawn_text,
)
from rnsr_pipeline.readers.office.ppt import read_ppt
from rnsr_pipeline.readers.symbol_fonts import NAME_PATTERN

_DECK = "ppt/presentation.xml"
_SLIDE = re.compile(r"ppt/(?:slides|notesSlides)/[^/]+\.xml")
_TELLING = re.compile(
    rf'Strike"|baseline="[1-9]|hidden="|show="[0f]|<a:fld |{NAME_PATTERN}'.encode()
)


def read_slides(data: bytes) -> Content:
    if data.startswith(OLE):
        return read_ppt(data)
    package = open_package(data)
    return _read_odp(package) if "content.xml" in package.namelist() else _read_pptx(package, data)


def _read_pptx(package: zipfile.ZipFile, data: bytes) -> Content:
    from docling.backend.mspowerpoint_backend import MsPowerpointDocumentBackend

    if changed := {
        name: _marked(read_xml(package, name))
        for name in filter(_SLIDE.fullmatch, package.namelist())
        if _TELLING.search(package.read(name))
    }:
        package = open_package(data := rewritten(package, changed, keep_pictures=True))
    source = docling_adapter.convert(data, "slides.pptx", MsPowerpointDocumentBackend, "pptx")
    pictured = {place.page_no for picture in source.pictures for place in picture.prov}
    links = links_of(package, _DECK)
    slides = [attribute(slide, "id") for slide in read_xml(package, _DECK).iterfind("*/{*}sldId")]
    flow = Flow("docling")
    for number in sorted(source.pages):
        docling_adapter.write_items(flow, source, number)
        if slide := links.get(slides[number - 1]):
            flow.figures(figure_texts(package, slide.part))
            flow.figures(("Comment", text) for text in _comments(package, slide.part))
            flow.figures(("Notes", text) for text in _beside_notes(package, slide.part))
        page = flow.end_page().pages[-1]
        if not page.blocks and number in pictured:
            page.gap = "it has pictures and no text"
    return list_loss(flow.content, runs_in(package))


def _marked(slide: Any) -> bytes:
    is_notes = slide.tag.endswith("}notes")  # whose fields give the number and date of a printout
    for field in slide.findall(".//{*}fld" if is_notes else ".//{*}fld[@type='slidenum']"):
        field.getparent().remove(field)
    mark_drawn_text(slide)
    if slide.get("show") in ("0", "false"):
        hide_drawn_text(slide)
    return bytes(etree.tostring(slide))


def _comments(package: zipfile.ZipFile, slide: str) -> list[str]:
    """The older kind is plain text, and the newer is paragraphs."""
    links = links_of(package, slide).values()
    roots = [read_xml(package, link.part) for link in links if link.kind == "comments"]
    plain = [node.text or "" for root in roots for node in root.iter("{*}text")]
    return plain + [text for root in roots for text in drawn_paragraphs(root)]


def _beside_notes(package: zipfile.ZipFile, slide: str) -> list[str]:
    """The other shapes on its page of notes, which Docling leaves out."""
    links = links_of(package, slide).values()
    pages = (read_xml(package, link.part) for link in links if link.kind == "notesSlide")
    shapes = (shape for page in pages for shape in page.iter("{*}sp"))
    others = (shape for shape in shapes if shape.find(".//{*}ph[@type='body']") is None)
    return [text for shape in others for text in drawn_paragraphs(shape)]


def _read_odp(package: zipfile.ZipFile) -> Content:
    """anydoc does not say where a slide ends, so it is given one at a time."""
    roots, flow, held = parts_of(package), Flow("anydoc"), []
    content, looks = roots["content.xml"], Looks(list(roots.values()), has_plain_paper=False)
    mark_superscripts(content)
    for deck in content.findall(".//{*}presentation"):
        for slide in list(deck.iterchildren("{*}page")):
            is_hidden = (
                looks.properties(attribute(slide, "style-name")).get("visibility") == "hidden"
            )
            if is_hidden or looks.any_in(slide):
                looks.apply(slide, {"display": "none"} if is_hidden else {})
            extras = take_extras(slide)
            held += held_text(slide)
            deck[:] = [slide]
            alone = rewritten(package, {"content.xml": etree.tostring(content)})
            anydoc_adapter.write_page(flow, anydoc_adapter.convert(alone, "odp"), extras)
    return list_loss(flow.content, held)
