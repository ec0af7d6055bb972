"""The text of the parts that Word, Excel and PowerPoint packages have in common."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from rnsr_pipeline.readers.flow import raised
from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.symbol_fonts import in_unicode, symbol_font
from rnsr_pipeline.readers.unseen import HIDDEN, Look, marked

_FIGURES = {"diagramData": "Diagram", "chart": "Chart", "chartUserShapes": "Chart"}
TRUE = ("1", "true", "on")


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type, such as "comments"
    part: str


def links_of(package: zipfile.ZipFile, part: str) -> dict[str, Link]:
    """The parts of the package that a part refers to, by the id that it uses for each."""
    folder, name = posixpath.split(part)
    relationships = f"{folder}/_rels/{name}.rels"
    if relationships not in package.NameToInfo:
        return {}
    links = {
        link.get("Id"): Link(
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:],
        )
        for link in read_xml(package, relationships)
    }
    return {key: link for key, link in links.items() if link.part in package.NameToInfo}


def figure_texts(package: zipfile.ZipFile, part: str) -> Iterator[tuple[str, str]]:
    """The words in the SmartArt and charts that a part shows, as ("Diagram", a paragraph)."""
    for link in links_of(package, part).values():
        if kind := _FIGURES.get(link.kind):
            yield from ((kind, text) for text in drawn_paragraphs(read_xml(package, link.part)))
            yield from figure_texts(package, link.part)


def drawn_paragraphs(root: Any) -> list[str]:
    mark_drawn_text(root)
    texts = (
        "".join(node.text or " " for node in paragraph.iter("{*}t", "{*}br"))
        for paragraph in root.iter("{*}p")
    )
    return [text for text in texts if text.strip()]


def mark_drawn_text(root: Any) -> None:
    """Write into DrawingML text what its formatting means."""
    for style in root.iterfind(".//{*}r/{*}rPr"):
        for node in style.itersiblings("{*}t"):
            text = node.text or ""
            for font in style.iterchildren("{*}sym"):  # it sets only the private-use characters
                name = font.get("typeface")
                text = "".join(in_unicode(c, name) if c >= "\uf000" else c for c in text)
            if float(style.get("baseline", "0").rstrip("%")) > 0:
                text = raised(text)
            name = next((font.get("typeface") for font in style.iterchildren("{*}latin")), "")
            is_struck = style.get("strike", "noStrike") != "noStrike"
            node.text = Look(symbol_font(name), is_struck).applied_to(text)
    for properties in root.iterfind(".//{*}cNvPr[@hidden]"):
        if properties.get("hidden") in TRUE:
            hide_drawn_text(properties.getparent().getparent())


def hide_drawn_text(element: Any) -> None:
    for node in element.iter("{*}t"):
        node.text = marked(node.text or "", HIDDEN)
