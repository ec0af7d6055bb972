"""What is attached to, or pasted into, another file."""

import io
import zipfile

import docx
import pptx
import pypdfium2
import pytest
from PIL import Image

from rnsr_pipeline.readers import by_format
from tests.binary_files import compound_file, resaved
from tests.documents import Pdf, bill
from tests.test_office import saved


def picture(size, colour):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer


@pytest.mark.parametrize("kind", ["docx", "odt", "doc", "rtf", "pptx", "ppt"])
def test_a_pasted_page_is_read_and_a_chart_listed(kind):
    is_slides = kind.startswith("ppt")
    document = pptx.Presentation() if is_slides else docx.Document()
    page, chart, logo, photograph = (850, 1100), (900, 400), (200, 80), (851, 1100)
    for size in (page, chart, logo, photograph):
        pasted = picture(size, "navy" if size == photograph else "white")
        if is_slides:
            document.slides.add_slide(document.slide_layouts[6]).shapes.add_picture(pasted, 0, 0)
        else:
            document.add_picture(pasted, 1_000_000)
    data = resaved(saved(document), "pptx" if is_slides else "docx", kind)
    found = list(by_format.members("slides" if is_slides else "word", data))
    assert [Image.open(io.BytesIO(m.data)).size for m in found if not m.skipped] == [page]
    assert len(found) == 2


def test_attached_and_embedded_files_are_children(build):
    outer = pypdfium2.PdfDocument(Pdf().text(60, 60, "See the enclosed invoice.").bytes())
    outer.new_attachment("invoice.pdf").set_data(bill())
    letter = io.BytesIO(saved(docx.Document()))
    with zipfile.ZipFile(letter, "a") as package:
        package.writestr("word/embeddings/costs.csv", "Item,Amount\nRent,5\nFuel,7")
    corpus = build({"cover.pdf": saved(outer), "letter.docx": letter.getvalue()})
    tabled = "SELECT path FROM documents JOIN source_tables USING (doc_id) ORDER BY 1"
    assert corpus.sql(tabled).rows == [("cover.pdf/invoice.pdf",), ("letter.docx/costs.csv",)]


@pytest.mark.parametrize(
    "data",
    [
        compound_file({"ObjectPool": {"_1234": {"Package": b"?"}}}),
        compound_file({"MBD0012ABCD": {"Package": b"?"}}),
        rb"{\rtf1{\object\objemb{\*\objdata 00}}}",
    ],
    ids=["doc", "xls", "rtf"],
)
def test_an_object_in_an_older_format_is_listed(data):
    (member,) = by_format.members("word", data)
    assert "older office format" in member.skipped
