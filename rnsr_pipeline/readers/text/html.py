"""HTML, as one page. Nothing that it links to is fetched."""

import re

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers.docling_adapter import LINE_END, convert, write_items
from rnsr_pipeline.readers.flow import Flow, one_line, raised

_HIDDEN = re.compile(r"display\s*:\s*none")


def read_html(data: bytes) -> Content:
    flow = Flow("docling")
    write_html(flow, data)
    return flow.end_page()


def write_html(flow: Flow, markup: bytes | str) -> None:
    from bs4 import BeautifulSoup
    from docling.backend.html_backend import HTMLDocumentBackend

    soup = BeautifulSoup(markup, "lxml")
    for table in soup.find_all("table"):
        if table.find("table"):  # a frame around other tables is only layout
            for part in table.find_all(["tr", "td", "th", "tbody", "thead", "tfoot"]):
                if part.find_parent("table") is table:
                    part.name = "div"
            table.name = "div"
    for mark in soup.find_all("sup"):
        mark.replace_with(raised(mark.get_text()))
    for name, found in (
        ("struck out", soup.find_all(["s", "del", "strike"])),
        ("hidden", soup.find_all(style=_HIDDEN)),
    ):
        for element in found:
            if not element.find(["table", "td"]) and (text := element.get_text().strip()):
                element.string, element.attrs = f" [{name}: {text}] ", {}
                element.name = element.name if element.name in ("td", "th", "p", "div") else "span"
    for cell in soup.find_all(["td", "th"]):
        if cell.find(["br", "p", "div"]):
            for line_end in cell.find_all(["br", "p", "div"]):
                line_end.insert_after(LINE_END)
            cell.string = one_line(cell.get_text())
    for inline in soup.find_all(["a", "b", "strong", "i", "em", "u", "span", "font"]):
        inline.unwrap()  # Docling would put a space on each side, even within a word
    if soup.get_text(strip=True):
        write_items(flow, convert(soup.encode("utf-8"), "page.html", HTMLDocumentBackend, "html"))
