import pypdfium2 as pdfium
import pytest
from docling_core.types.doc import BoundingBox, DocItemLabel, DoclingDocument, ProvenanceItem
from PIL import Image
from reportlab.lib.utils import ImageReader

from rnsr_pipeline.readers.pdf.docling_pages import prefer_complete
from rnsr_pipeline.readers.pdf.read import read_pdf
from rnsr_pipeline.steps import reading, scans
from rnsr_pipeline.text.pages import lay_out
from tests.documents import Pdf, markdown
from tests.model_server import cell
from tests.scanned_files import saved

ROWS = [["Item", "Amount"], ["Rent", "1,250.00"], ["Rates", "370.25"], ["Total", "1,620.25"]]


def photograph():
    page = pdfium.PdfDocument(Pdf().text(60, 60, "The lease ends in May.").rows(100, ROWS).bytes())[
        0
    ]
    return page.render(scale=2, crop=(30, 660, 200, 30)).to_pil()


def scanned_pdf():
    pdf = Pdf().text(500, 830, "EXH-0001")
    pdf.canvas.drawImage(ImageReader(photograph()), 0, 560, 595, 250)
    pdf.canvas.drawImage(ImageReader(Image.new("L", (9, 9), 255)), 0, 30, 595, 500)
    return pdf.bytes()


def test_scans_are_transcribed_and_their_tables_checked(build):
    crooked = photograph().rotate(-89, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    frames = saved(Image.new("L", (300, 300), 255), "TIFF", save_all=True, append_images=[crooked])
    corpus = build({"scan.pdf": scanned_pdf(), "fax.tif": frames})
    assert [(t["doc_id"], t["page_start"], t["trust"]) for t in corpus.tables()] == [
        ("fax", 2, "trusted"),
        ("scan", 1, "trusted"),
    ]
    assert corpus.sql("SELECT SUM(amount) FROM t_scan_001").rows == [(1620.25,)]
    assert corpus.sql("SELECT extractor FROM pages").rows == [
        ("blank",),
        ("rapidocr",),
        ("rapidocr",),
    ]
    assert corpus.search("EXH-0001") and corpus.manifest["unread"] == []
    assert all(
        citation.transcribed for citation in corpus.ask("When does the lease end?").citations
    )


def test_a_long_ocr_job_shows_its_estimate(build, caplog, monkeypatch):
    monkeypatch.setattr(scans, "OCR_SECONDS", 180)
    build({"blank.png": saved(Image.new("L", (300, 300), 255), "PNG")}, workers=1)
    assert "will take about 3 min; --no-ocr" in caplog.text


def test_without_ocr_a_picture_is_listed_as_unread(build):
    corpus = build({"a.png": saved(photograph(), "PNG")}, ocr=False)
    assert "no text layer" in corpus.manifest["unread"][0]["cause"]


def test_the_vision_model_transcribes_and_a_failure_is_retried(build, model):
    model.script = [400]
    files = {"a.jpg": saved(photograph(), "JPEG")}
    assert "answered 400" in build(files, vision_model="scripted").manifest["unread"][0]["cause"]
    model.script = [markdown(ROWS, "The lease ends in May.")]
    build(vision_model="scripted")
    corpus = build(vision_model="scripted", chunk_size=900)
    assert (len(model.requests), corpus.manifest["unread"], corpus.tables()[0]["trust"]) == (
        2,
        [],
        "trusted",
    )
    model.script = [cell("FINAL('In May', quotes=['The lease ends in May'])")]
    assert corpus.ask("When?").citations[0].transcribed


def test_form_fields_comments_and_passwords(build):
    pdf = Pdf(encrypt="open sesame").text(60, 60, "Application")
    pdf.canvas.acroForm.textfield(
        name="rent", tooltip="Monthly rent", value="$1,250.00", x=60, y=700
    )
    pdf.canvas.textAnnotation("Check the deposit", Rect=(60, 600, 90, 630))
    corpus = build({"form.pdf": pdf.bytes()}, passwords=["wrong", "open sesame"])
    assert corpus.sql("SELECT key, value FROM fields").rows == [("Monthly rent", 1250)]
    assert "[Comment] Check the deposit" in corpus.search("deposit")[0].text


def test_a_long_pdf_read_in_parts_is_the_same(build):
    pdf = Pdf()
    for number in range(reading.LONG_PDF + 1):
        pdf.text(60, 60, f"Sheet {number}").rows(100, ROWS if number % 124 == 0 else []).page()
    data = pdf.bytes()
    corpus = build({"long.pdf": data})
    assert corpus.sql("SELECT text FROM pages ORDER BY page").rows == [
        (p.text,) for p in lay_out(read_pdf(data)).pages
    ]
    assert [table["page_start"] for table in corpus.tables()] == [1, 125, 249, 373, 497]


@pytest.mark.parametrize("name", ["a.png", "a.tiff"])
def test_a_damaged_picture_is_listed(build, name):
    assert "not a picture" in build({name: "?", "b.txt": "A note"}).manifest["unread"][0]["cause"]


def test_a_page_on_which_docling_lost_text_keeps_ours():
    own = Pdf().text(60, 60, "The lease").page().text(60, 60, "The costs").rows(100, ROWS).bytes()
    source = DoclingDocument(name="a")
    for number, text in ((1, "The lease"), (2, "The costs")):
        place = ProvenanceItem(
            page_no=number, bbox=BoundingBox(l=0, t=0, r=1, b=1), charspan=(0, 9)
        )
        source.add_text(DocItemLabel.TEXT, text, prov=place)
    document = lay_out(prefer_complete(read_pdf(own), source, transcribed=False))
    assert ([page.extractor for page in document.pages], len(document.grids)) == (
        ["docling", "pdfium"],
        1,
    )
