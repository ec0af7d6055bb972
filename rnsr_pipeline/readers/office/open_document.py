"""Take out of OpenDocument text what anydoc would drop or misread."""

import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.readers.flow import raised
from rnsr_pipeline.readers.office.anydoc_adapter import TAB, Extras
from rnsr_pipeline.readers.office.package import read_xml, rewritten

_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_APART = {"annotation": "Comment", "notes": "Notes"}


def attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def prepare_odt(package: zipfile.ZipFile) -> tuple[bytes, Extras]:
    content = read_xml(package, "content.xml")
    extras = take_extras(content)
    for box in content.iter("{*}text-box", "{*}custom-shape"):
        for paragraph in box.iter("{*}p"):
            paragraph.text = f" {paragraph.text or ''}"
    lifted = {
        attribute(properties.getparent(), "name")
        for properties in content.iter("{*}text-properties")
        if attribute(properties, "text-position").startswith(("super", "3"))
    }
    for span in content.iter("{*}span"):
        if span.text and attribute(span, "style-name") in lifted:
            span.text = raised(span.text)
    for tab in content.iter("{*}tab"):
        tab.tail = TAB + (tab.tail or "")
    _join_continued_lists(content)
    roots = {"content.xml": content}
    if "styles.xml" in package.namelist():
        roots["styles.xml"] = styles = read_xml(package, "styles.xml")
        for part in styles.iterfind(".//{*}master-page/*"):
            kind = etree.QName(part).localname.split("-")[0].capitalize()
            extras.margins.append((kind, _text(part)))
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
    return rewritten(package, roots), extras


def take_extras(root: Any) -> Extras:
    """Remove comments, speaker notes and the record of changes, and return their text."""
    etree.strip_elements(root, "{*}page-number", with_tail=False)
    extras = Extras(deleted=[_text(deletion) for deletion in root.iter("{*}deletion")])
    for name, kind in _APART.items():
        extras.margins += [(kind, _text(element)) for element in root.iter(f"{{*}}{name}")]
    etree.strip_elements(root, "{*}annotation", "{*}notes", "{*}tracked-changes", with_tail=False)
    return extras


def _text(element: Any) -> str:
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
