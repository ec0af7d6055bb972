import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from rnsr_pipeline.readers.scans.legibility import is_garbled
from rnsr_query import open_corpus
from tests.conftest import shared_corpus, write_files
from tests.documents import HEIGHT, PROSE, Pdf
from tests.scanned_files import picture_of, scan_of, with_ocr_layer

CLAUSE = "The contractor shall keep the site tidy and remove all waste."
HEADER = "Certified copy issued by the county records office under its rules for copies of deeds."


def bill(pdf, rates="370.25"):
    rows = [["Item", "Amount"], ["Rent", "1,250.00"], ["Rates", rates], ["Total", "1,620.25"]]
    pdf.text(60, 50, "Harbour Estates Limited, 14 Quay Street, Bristol")
    pdf.text(60, 80, "INVOICE", 16).text(60, 105, "Invoice number: 4471")
    return pdf.text(60, 120, "Date: 3 March 2025").rows(160, rows)


def paragraph(pdf, text, y=60, lines=3):
    for number in range(lines):
        pdf.text(60, y + 14 * number, text)
    return pdf


def shifted(text, by):
    return "".join(c if c == " " else chr(ord(c) + by) for c in text)


def pages(corpus):
    return corpus.sql("SELECT text, extractor, gap FROM pages ORDER BY doc_id, page").rows


def under_header(picture):
    pdf = Pdf().text(60, 30, HEADER).text(60, 44, HEADER.replace("deeds", "wills"))
    pdf.canvas.drawImage(ImageReader(picture), 0, 0, 595, HEIGHT - 100)
    return pdf


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    def scanned(pdf):
        return with_ocr_layer(scan_of(pdf))

    files = {
        "poor": bill(scanned(bill(Pdf())), "870.25"),
        "sound": bill(scanned(bill(Pdf()))),
        "faded": bill(scanned(Pdf().text(60, 80, "INVOICE", 16)), "870.25"),
        "letterhead": bill(scan_of(Pdf().text(400, 800, "Harbour Estates")), "870.25"),
        "garbled": paragraph(
            scanned(Pdf().text(60, 60, CLAUSE)), shifted(f"{CLAUSE} {HEADER}", -15)
        ),
        "deed": under_header(picture_of(Pdf().text(60, 60, CLAUSE), HEIGHT - 100)),
        "photograph": under_header(Image.new("L", (9, 9), 90)),
    }
    named = {f"{name}.pdf": pdf.bytes() for name, pdf in files.items()}
    with open_corpus(shared_corpus(tmp_path_factory, named)) as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("name", "extractor", "once", "never"),
    [
        ("poor", "rapidocr", "370.25", "870.25"),
        ("sound", "pdfium", "370.25", "870.25"),
        ("faded", "pdfium", "870.25", "370.25"),
        ("letterhead", "pdfium", "870.25", "370.25"),
        ("garbled", "rapidocr", CLAUSE, shifted("contractor", -15)),
        ("deed", "rapidocr", CLAUSE, "870.25"),
        ("deed", "rapidocr", "wills", "870.25"),
        ("photograph", "pdfium", "wills", CLAUSE),
    ],
)
def test_the_better_reading_is_kept(layers, name, extractor, once, never):
    query = "SELECT text, extractor, gap FROM pages WHERE doc_id = ?"
    ((text, read_by, gap),) = layers.sql(query, (name,)).rows
    assert (text.count(once), never in text, read_by, gap) == (1, False, extractor, None)


def test_only_suspect_layers_are_read_again(layers):
    assert layers.manifest["second_readings"] == {"taken": 2, "declined": 1}


def test_without_ocr_a_scan_under_a_typed_header_is_a_gap():
    scan = picture_of(Pdf().text(60, 60, CLAUSE), HEIGHT - 100)
    assert "only a header" in under_header(scan).read().pages[0].gap


def test_a_failed_second_reading_by_the_model_keeps_the_layer_and_is_asked_again(build, model):
    files = {"a.pdf": bill(with_ocr_layer(scan_of(bill(Pdf()))), "870.25").bytes()}
    model.script = [400, 400]
    ((text, _, gap),) = pages(build(files, vision_model="scripted"))
    assert "870.25" in text and "answered 400" in gap
    build(vision_model="scripted")
    assert len(model.requests) == 2


@pytest.mark.parametrize("by", [-29, -15, 3, 40, 0xE000])
def test_a_broken_font_map_is_noticed(by):
    assert is_garbled(shifted(f"{CLAUSE} {HEADER} {PROSE}", by))


@pytest.mark.parametrize(
    "text",
    [
        PROSE.upper(),
        "Wykonawca zwróci wszystkie środki w terminie trzydziestu dni, bez względu na przyczynę",
        "Цена договора составляет 750 000 рублей и не подлежит изменению",
        "本契約の代金は七十五万円とする。",
        "KPTH 02/09/20 MTWTF-- :30 NM $1,250.00 (12.5%) ------ " * 20,
    ],
)
def test_other_languages_and_codes_are_not_garbled(text):
    assert not is_garbled(text)


def test_force_ocr_reads_typed_pages_and_keeps_their_comments(rnsr, drive):
    pdf = Pdf().text(60, 60, CLAUSE)
    pdf.canvas.textAnnotation("Check the deposit", Rect=(60, 600, 90, 630))
    write_files(drive, {"a.pdf": pdf.bytes()})
    assert "1 text layer read again, 1 replaced" in rnsr("ingest", drive, "--force-ocr").stdout
    with open_corpus("corpus.db") as corpus:
        ((text, extractor, _),) = pages(corpus)
    assert (CLAUSE in text, "[Comment] Check the deposit" in text) == (True, True)
    assert extractor == "rapidocr"
    assert rnsr("ingest", drive, "--force-ocr", "--no-ocr").exit_code == 2
