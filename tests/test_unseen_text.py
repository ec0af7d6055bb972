"""Text in a PDF that is struck out, or that a reader would not see, is set apart. No other is."""

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.documents import HEIGHT, Pdf, printed, read, tables_of, written_pdf

WHITE, BLACK, NAVY = (1, 1, 1), (0, 0, 0), (0, 0, 0.4)
SEEN, SECRET = "The fee is 5,000 pounds.", "Floor price 7,500"


class Painted(Pdf):
    def ink(self, colour, alpha=1):
        self.canvas.setFillColorRGB(*colour, alpha)
        self.canvas.setStrokeColorRGB(*colour)
        return self

    def box(self, x0, y0, x1, y1):
        self.canvas.rect(x0, HEIGHT - y1, x1 - x0, y1 - y0, stroke=0, fill=1)
        return self

    def band(self, colour, alpha=1):
        return self.ink(colour, alpha).box(50, 188, 300, 205).ink(BLACK)

    def secret(self, colour=BLACK, alpha=1, size=10):
        return self.ink(colour, alpha).text(60, 200, SECRET, size).ink(BLACK)

    def raw(self, operators):
        self.canvas.addLiteral(operators)
        return self

    def invisible(self):
        return self.raw("q 3 Tr").secret().raw("Q")

    def picture(self, colour, writing=""):
        image = Image.new("RGB", (1000, 80), colour)
        font = ImageFont.load_default(40)
        ImageDraw.Draw(image).text((40, 60), writing, "black", font, anchor="ls")
        self.canvas.drawImage(ImageReader(image), 50, HEIGHT - 205, 250, 20)
        return self

    def in_form(self, draw):
        self.canvas.beginForm("inner", 0, 0, 2000, 2000)
        draw(self.raw("1 0 0 1 300 100 cm"))
        self.canvas.endForm()
        self.raw("q 1 0 0 1 -300 -100 cm").canvas.doForm("inner")
        return self.raw("Q")

    def sentence(self, *parts, y=100, rise=3, colour=BLACK):
        """Every second part is struck out."""
        x = 60
        for number, part in enumerate(parts):
            end = x + stringWidth(part, "Helvetica", 10)
            self.ink(BLACK).text(x, y, part)
            if number % 2:
                self.ink(colour).rule(x, y - rise, end, y - rise)
            x = end
        return self


def text_of(pdf):
    return pdf.read().pages[0].text


UNSEEN = {
    "white": lambda pdf: pdf.secret(WHITE),
    "nearly white": lambda pdf: pdf.secret((0.99, 0.99, 0.99)),
    "white across a rule": lambda pdf: pdf.rule(20, 197, 500, 197).secret(WHITE),
    "transparent": lambda pdf: pdf.secret(alpha=0),
    "invisible": Painted.invisible,
    "invisible on a plain picture": lambda pdf: pdf.picture("ivory").invisible(),
    "a speck": lambda pdf: pdf.secret(size=0.5),
    "the colour of its band": lambda pdf: pdf.band(NAVY).secret(NAVY),
    "under a black box": lambda pdf: pdf.secret().band(BLACK),
    "under a white box": lambda pdf: pdf.secret().band(WHITE),
    "under a plain picture": lambda pdf: pdf.secret().picture("black"),
    "under a thick line": lambda pdf: pdf.secret().raw("14 w").rule(50, 197, 300, 197),
    "in a form under a box": lambda pdf: pdf.in_form(Painted.secret).band(BLACK),
    "under a box in a form": lambda pdf: pdf.secret().in_form(lambda form: form.band(WHITE)),
    "clipped": lambda pdf: pdf.raw("q 0 0 50 50 re W n").secret().raw("Q"),
    "in a clipped form": lambda pdf: pdf.raw("q 0 0 50 50 re W n").in_form(Painted.secret).raw("Q"),
    "off the page": lambda pdf: pdf.text(700, 200, SECRET),
}
ORDINARY = {
    "white on a dark band": lambda pdf: pdf.band(NAVY).secret(WHITE),
    "white on a dark picture": lambda pdf: pdf.picture("navy").secret(WHITE),
    "red on a green of the same grey": lambda pdf: pdf.secret((1, 0, 0)).band((0, 0.5, 0), 0.92),
    "on a shaded cell": lambda pdf: pdf.band((0.8, 0.8, 0.8)).secret(),
    "pale": lambda pdf: pdf.secret((0.92, 0.92, 0.92)),
    "under a highlight": lambda pdf: pdf.secret().band((1, 1, 0), 0.4),
    "outlined": lambda pdf: pdf.raw("1 1 1 rg 2 Tr").text(60, 200, SECRET),
    "an OCR layer over a scan": lambda pdf: pdf.picture("white", SECRET).invisible(),
    "an OCR layer under a scan": lambda pdf: pdf.secret().picture("white", SECRET),
    "covered and drawn again": lambda pdf: pdf.secret().band(WHITE).secret(),
    "clipped and drawn again": lambda pdf: pdf.raw("q 0 0 50 50 re W n").secret().raw("Q").secret(),
    "underlined": lambda pdf: pdf.sentence("", SECRET, y=200, rise=-1.5),
    "overlined": lambda pdf: pdf.sentence("", SECRET, y=200, rise=9),
    "crossed by a white line": lambda pdf: pdf.sentence("", SECRET, y=200, colour=WHITE),
    "crossed by a long rule": lambda pdf: pdf.secret().rule(20, 197, 560, 197),
    "crossed by a frame": lambda pdf: pdf.secret().grid((58, 140), (197, 230)),
}


def page_with(draw, rotation=0):
    pdf = Painted()
    draw(pdf.text(60, 100, SEEN))
    return read("pdf", pdf.bytes().replace(b"/Rotate 0 ", b"/Rotate %d" % rotation)).pages[0]


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("kind", UNSEEN)
def test_unseen_text_follows_the_body(kind, rotation):
    page = page_with(UNSEEN[kind], rotation)
    assert page.text == f"{SEEN}\n\n[Hidden] {SECRET}"
    assert page.text[: page.deleted_from].strip() == SEEN


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("kind", ORDINARY)
def test_text_that_shows_is_ordinary(kind, rotation):
    assert page_with(ORDINARY[kind], rotation).text == f"{SEEN}\n\n{SECRET}"


def test_a_page_of_hidden_text_and_an_ornament_is_no_scan():
    (page,) = Painted().picture("grey").ink(WHITE).text(60, 100, SECRET).read().pages
    assert (page.text, page.gap) == (f"[Hidden] {SECRET}", None)


def test_text_of_a_boundless_size_does_not_fail_its_page():
    boundless = f"1 g BT /F {'3' * 39}.0 Tf 60 700 Td (ab) Tj ET"
    data = written_pdf(f"BT /F 10 Tf 60 500 Td (Paid) Tj ET {boundless}")
    assert "Paid" in read("pdf", data).pages[0].text


def test_a_thin_minus_on_a_picture_shows_at_any_height():
    for step in range(8):
        pdf = Painted().picture("navy").ink(WHITE).text(60, 200 + step / 8, "Net -12.50", size=6)
        assert text_of(pdf.ink(BLACK).text(60, 100, SEEN * 2)).endswith("\n\nNet -12.50")


def test_text_outside_the_crop_box_is_hidden():
    pdf = Pdf(cropBox=(0, 100, 595, HEIGHT)).text(60, 100, SEEN).text(60, 800, "Proof three")
    assert text_of(pdf) == f"{SEEN}\n\n[Hidden] Proof three"


def test_a_corrected_figure_is_read_as_corrected():
    rows = [("Item", "Amount"), ("Sand", "10.00"), ("Lime", "20.00"), ("Clay", "30.00")]
    pdf = Painted().rows(100, rows).ink(WHITE).box(300, 122, 345, 135).ink(BLACK)
    document = pdf.text(340, 132, "25.50", align="right").read()
    assert printed(tables_of(document)[0])[2] == ["Lime", "25.50"]
    assert document.pages[0].text.endswith("[Hidden] 20.00")


def test_a_correction_keeps_the_digits_that_it_shares_with_the_old_figure():
    pdf = Painted().text(60, 200, "1,200.00").band(WHITE).text(60, 200, "1,700.00")
    assert text_of(pdf) == "1,700.00\n\n[Hidden] 1,200.00"


def test_what_overflows_its_cell_does_not_reach_the_next():
    pdf = Pdf().text(150, 100, "45.00")
    pdf.canvas.addLiteral(f"50 {HEIGHT - 105} 86 20 re W n")
    pdf.text(60, 100, "Washed sand for bays 12 to 48")
    assert text_of(pdf) == "Washed sand for  45.00\n\n[Hidden] bays 12 to 48"


def test_a_layer_that_is_off_is_hidden_even_under_one_that_is_on():
    data = written_pdf(
        "/OC /Off BDC BT /F 10 Tf 60 700 Td (Price 7,500) Tj ET EMC"
        " /OC /On BDC BT /F 10 Tf 61 701 Td (Total 5,000) Tj ET EMC",
        catalog="/OCProperties << /OCGs [6 0 R 7 0 R] /D << /OFF [6 0 R] >> >>",
        resources="/Properties << /Off 6 0 R /On 7 0 R >>",
        more=["<< /Type /OCG /Name (Draft) >>", "<< /Type /OCG /Name (Final) >>"],
    )
    assert read("pdf", data).pages[0].text == "Total 5,000\n\n[Hidden] Price 7,500"


@pytest.mark.parametrize(
    ("annotation", "mark"),
    [
        ("/Square /IC [0 0 0]", "Hidden"),
        ("/StrikeOut /QuadPoints [80 709 106 709 80 697 106 697]", "Deleted"),
    ],
)
def test_an_annotation_can_cover_or_strike(annotation, mark):
    data = written_pdf(
        "BT /F 10 Tf 60 700 Td (Pay 7,500 now) Tj ET",
        page=f"/Annots [<< /Type /Annot /Rect [79 696 106 710] /Subtype {annotation} >>]",
    )
    assert read("pdf", data).pages[0].text.split() == ["Pay", "now", f"[{mark}]", "7,500"]


@pytest.mark.parametrize(
    ("parts", "body"),
    [
        (("Due in ", "30", "60 days."), "Due in 60 days."),
        (("Due in 60", "30", " days."), "Due in 60 days."),
        (("Due in ", "thirty or at most ", "60 days."), "Due in 60 days."),
        (("Due in 60 days ", "or sooner", "."), "Due in 60 days."),
        (("A fee of 1,", "2", "500."), "A fee of 1,500."),
    ],
)
def test_a_redline_reads_as_if_accepted(parts, body):
    pdf = Painted().sentence(*parts, colour=(1, 0, 0))
    assert text_of(pdf) == f"{body}\n\n[Deleted] {parts[1].strip()}"


def test_a_deletion_of_several_lines_is_one_passage():
    pdf = Painted().sentence("Pay now ", "or within").sentence("", "ten days", y=112)
    assert text_of(pdf.rule(60, 107.5, 99, 107.5)) == "Pay now\n\n[Deleted] or within ten days"


def test_a_struck_row_is_in_no_table():
    rows = [
        ("Item", "Amount"),
        ("Sand", "10.00"),
        ("Lime", "20.00"),
        ("Clay", "30.00"),
        ("Tar", "5.00"),
    ]
    document = Pdf().rows(100, rows).rule(58, 129, 342, 129).read()
    assert [row[0] for row in printed(tables_of(document)[0])] == ["Item", "Sand", "Clay", "Tar"]
    assert document.pages[0].text.endswith("[Deleted] Lime 20.00")


def test_hidden_text_is_found_but_cannot_be_quoted(build):
    corpus = build({"a.pdf": Painted().text(60, 100, SEEN).secret(WHITE).bytes()})
    assert corpus.sql("SELECT count(*) FROM chunks_fts('floor')").rows[0][0] == 1
    assert corpus.verify("7,500", [SECRET]).status == "unverified"
