"""Take out of OpenDocument text what anydoc would drop or misread."""

import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.readers.flow import raised
from rnsr_pipeline.readers.office.anydoc_adapter import Extras
from rnsr_pipeline.readers.office.odf_looks import Looks, attribute, is_filled, local, show_controls
from rnsr_pipeline.readers.office.package import read_xml, rewritten
from rnsr_pipeline.readers.unseen import TAB

NAMESPACES = {
    prefix: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for prefix, name in {
        "office": "office",
        "text": "text",
        "table": "table",
        "draw": "drawing",
    }.items()
}
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_DRAWINGS = ("frame", "custom-shape", "rect")
_APART = {"annotation": "Comment", "notes": "Notes"}
_OWN_TEXT = etree.XPath(
    "text() | text:*/text() | text:span//text:span/text() | text:a//text:span/text()",
    namespaces=NAMESPACES,
    smart_strings=False,
)


def parts_of(package: zipfile.ZipFile) -> dict[str, Any]:
    names = ["styles.xml"] * ("styles.xml" in package.namelist()) + ["content.xml"]
    return {name: read_xml(package, name) for name in names}


def prepare_odt(package: zipfile.ZipFile) -> tuple[bytes, Extras]:
    roots = parts_of(package)
    content = roots["content.xml"]
    mark_superscripts(content)
    show_controls(content)
    etree.strip_elements(content, "{*}ruby-text", with_tail=False)
    looks = Looks(list(roots.values()), has_plain_paper(roots, _DRAWINGS))
    for body in filter(looks.any_in, content.iterfind("{*}body")):
        looks.apply(body, {})
    extras = take_extras(content)
    _anchor_drawings(content)
    for box in content.iter("{*}text-box", "{*}custom-shape"):
        for paragraph in box.iter("{*}p"):
            paragraph.text = f" {paragraph.text or ''}"
    for tab in content.iter("{*}tab"):
        tab.tail = TAB + (tab.tail or "")
    _join_continued_lists(content)
    extras.held = held_text(content)
    for root in roots.values():
        extras.margins += [
            m for page in root.iterfind("*/{*}master-page") for m in margins_of(page)
        ]
    for level in (
        level for root in roots.values() for level in root.iter("{*}list-level-style-number")
    ):
        # Standard ODF can only put dots between levels. LibreOffice adds the real pattern.
        pattern = attribute(level, "num-list-format")
        if (
            pattern.count("%") > 2
            and int(attribute(level, "display-levels") or 1) == pattern.count("%") // 2
        ):
            level.set(f"{_STYLE}num-prefix", "⟦")
            level.set(f"{_STYLE}num-suffix", f"⟧{pattern}⟧")
    return rewritten(package, {name: etree.tostring(root) for name, root in roots.items()}), extras


def _anchor_drawings(content: Any) -> None:
    """anydoc reads a drawing only within a paragraph, and one that is fixed to a page has none."""
    for drawing in content.xpath("office:body/office:text/draw:*", namespaces=NAMESPACES):
        drawing.addprevious(paragraph := etree.Element(f"{{{NAMESPACES['text']}}}p"))
        paragraph.append(drawing)


def has_plain_paper(roots: dict[str, Any], backdrops: tuple[str, ...]) -> bool:
    """Whether no page colour, and none of these elements, could stand behind white text."""
    return not any(
        next(root.iter(*(f"{{*}}{name}" for name in backdrops)), None) is not None
        or any(map(is_filled, root.iter("{*}page-layout-properties")))
        for root in roots.values()
    )


def mark_superscripts(content: Any) -> None:
    lifted = {
        attribute(properties.getparent(), "name")
        for properties in content.iter("{*}text-properties")
        if attribute(properties, "text-position").startswith(("super", "3"))
    }
    for span in content.iter("{*}span") if lifted else ():
        if span.text and attribute(span, "style-name") in lifted:
            span.text = raised(span.text)


def margins_of(page: Any) -> list[tuple[str, str]]:
    shown = [part for part in page if attribute(part, "display") != "false"]
    return [(local(part.tag).split("-")[0].capitalize(), text_in(part)) for part in shown]


def held_text(root: Any) -> list[str]:
    """The text of its paragraphs, without the descriptions and formulas that they hold."""
    paragraphs = root.iter("{*}p", "{*}h")
    return [text for found in paragraphs for text in _OWN_TEXT(found)]


def take_extras(root: Any) -> Extras:
    """Remove comments, speaker notes and the record of changes, and return their text."""
    etree.strip_elements(root, "{*}page-number", with_tail=False)
    extras = Extras(deleted=[text_in(deletion) for deletion in root.iter("{*}deletion")])
    for name, kind in _APART.items():
        extras.margins += [(kind, text_in(element)) for element in root.iter(f"{{*}}{name}")]
    etree.strip_elements(root, "{*}annotation", "{*}notes", "{*}tracked-changes", with_tail=False)
    return extras


def text_in(element: Any) -> str:
    for space in element.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return " ".join("".join(paragraph.itertext()) for paragraph in element.iter("{*}p", "{*}h"))


def _join_continued_lists(content: Any) -> None:
    """A list that resumes at a lower level keeps its number: 12.4, where anydoc would give 13.3.

    So it is moved, with what came between, into the list that it resumes.
    """
    latest: dict[str, Any] = {}
    for resumed in content.findall(".//{*}text/{*}list"):
        style = attribute(resumed, "style-name")
        earlier = latest.get(style)
        continues = attribute(resumed, "continue-numbering") == "true" or attribute(
            resumed, "continue-list"
        )
        if earlier is None or not continues or not _is_bare(resumed[0]):
            latest[style] = resumed
            continue
        between = list(iter(earlier.itersiblings().__next__, resumed))
        _graft(earlier, resumed, between)
        resumed.getparent().remove(resumed)


def _is_bare(item: Any) -> bool:
    return len(item) > 0 and item[0].tag.endswith("}list")


def _graft(earlier: Any, resumed: Any, between: list[Any]) -> None:
    last, first = earlier[-1], resumed[0]
    if _is_bare(first) and len(last) and last[-1].tag.endswith("}list"):
        _graft(last[-1], first[0], between)
        last.extend(first[1:])
        earlier.extend(resumed[1:])
    else:
        last.extend(between + list(first) * _is_bare(first))
        earlier.extend(resumed[_is_bare(first) :])
