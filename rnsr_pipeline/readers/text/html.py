"""HTML, as one page. Nothing that it links to is fetched."""

from typing import Any

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers.docling_adapter import LINE_END, convert, write_items
from rnsr_pipeline.readers.flow import Flow, one_line, raised

DEEPEST = 40  # elements; Docling descends by recursion, and a long thread nests two for each reply
_CONTAINERS = ("div", "blockquote", "section", "center", "ul", "ol", "li", "dl", "dd")
_TABLE_PARTS = ("tr", "td", "th", "tbody", "thead", "tfoot")
_INLINE = ["a", "b", "strong", "i", "em", "u", "s", "del", "strike", "span", "font"]


def read_html(data: bytes) -> Content:
    flow = Flow("docling")
    write_html(flow, data)
    return flow.end_page()


def write_html(flow: Flow, markup: bytes | str) -> None:
    from bs4 import BeautifulSoup
    from docling.backend.html_backend import HTMLDocumentBackend

    from rnsr_pipeline.readers.text.html_looks import (
        mark_unseen,
        show_controls,
        with_styles_inlined,
    )

    soup = with_styles_inlined(BeautifulSoup(markup, "lxml"))
    _unframe(soup)
    for mark in soup.find_all("sup"):
        mark.replace_with(raised(mark.get_text()))
    show_controls(soup)
    mark_unseen(soup)
    for cell in soup.find_all(["td", "th"]):
        if cell.find(["br", "p", "div"]):
            for line_end in cell.find_all(["br", "p", "div"]):
                line_end.insert_after(LINE_END)
            cell.string = one_line(cell.get_text())
    for inline in soup.find_all(_INLINE):
        inline.unwrap()  # Docling would put a space on each side, even within a word
    _flatten(soup)
    if soup.get_text(strip=True):
        write_items(flow, convert(soup.encode("utf-8"), "page.html", HTMLDocumentBackend, "html"))


def _unframe(soup: Any) -> None:
    """A table that holds other tables is only layout."""
    owners = (table.find_parent("table") for table in soup.find_all("table"))
    frames = {id(owner): owner for owner in owners if owner is not None}
    parts = soup.find_all(_TABLE_PARTS) if frames else []
    for part in [*(p for p in parts if id(p.find_parent("table")) in frames), *frames.values()]:
        part.name = "div"


def _flatten(soup: Any) -> None:
    """Replace each container that is nested too deeply by what it holds, between empty lines."""
    pending = [(soup, 0)]
    while pending:
        element, depth = pending.pop()
        children = [child for child in element.children if child.name]
        if depth > DEEPEST and element.name in _CONTAINERS:
            element.insert_before(soup.new_tag("p"))
            element.insert_after(soup.new_tag("p"))
            element.unwrap()
        pending += [(child, depth + 1) for child in children]
