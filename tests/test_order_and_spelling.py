"""A PDF's words are spelled and ordered as a person reads them, however they were drawn."""

import subprocess
import sys

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from tests.documents import HEIGHT, PROSE, Pdf, column, printed, read, tables_of, written_pdf


def text_of(data):
    return read("pdf", data).pages[0].text


def drawn(*pieces):
    """Each piece is an x and the operators that show text there, on one baseline."""
    return written_pdf(" ".join(f"q BT /F 10 Tf {x} 700 Td {show} ET Q" for x, show in pieces))


def foreign(lines):
    """Each line is an x, a y and glyphs from left to right, which a font maps to any script."""
    letters = sorted({glyph for *_, glyphs in lines for glyph in glyphs} - {" "})
    codes = {letter: 65 + number for number, letter in enumerate(letters)} | {" ": 32}
    pairs = " ".join(f"<{n:02x}> <{c.encode('utf-16-be').hex()}>" for c, n in codes.items())
    cmap = f"begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap"
    shows = [
        f"BT /G 10 Tf {x} {HEIGHT - y} Td <{bytes(map(codes.get, glyphs)).hex()}> Tj ET"
        for x, y, glyphs in lines
    ]
    return written_pdf(
        " ".join(shows),
        resources="/Font << /G 6 0 R >>",
        more=[
            "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 7 0 R >>",
            f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream",
        ],
    )


@pytest.mark.parametrize(
    ("glyphs", "as_read"),
    [
        (f".{'ימים'[::-1]} 45 {'התשלום תוך'[::-1]}", "התשלום תוך 45 ימים."),
        (f"{'שילמה'[::-1]} Alder Ltd {'חברת'[::-1]}", "חברת Alder Ltd שילמה"),
        (f".1,250.50 ({'כולל'[::-1]}) {'מחיר'[::-1]}", "מחיר (כולל) 1,250.50."),
        (f"The word {'שלום רב'[::-1]} is a greeting", "The word שלום רב is a greeting"),
        (f"{'يوما'[::-1]} ٣٠ {'الدفع بعد'[::-1]}", "الدفع بعد ٣٠ يوما"),
        ("\ufee1\ufefc\ufeb3", "سلام"),
        (["م", "لا", "س"], "سلام"),
    ],
)
def test_right_to_left_text_is_in_the_order_of_reading(glyphs, as_read):
    assert text_of(foreign([(100, 100, glyphs)])) == as_read


def test_a_right_to_left_table_starts_with_its_labels():
    rows = [("פריט", "מחיר"), ("חול ים", "1,200.50"), ("סיד", "40.25"), ("אבן גיר", "7.00")]
    lines = []
    for y, (label, price) in zip(range(100, 200, 16), rows, strict=False):
        lines.append((500 - 6 * len(label), y, label[::-1]))
        lines.append((300 - 6 * len(price), y, price if price.isascii() else price[::-1]))
    (table,) = tables_of(read("pdf", foreign(lines)))
    assert printed(table) == [list(row) for row in rows]
    assert column(table) == [1200.5, 40.25, 7]
    assert [round(cell.box[2]) for cell in table.grid.cells[:2]] == [500, 300]


COLUMNS = ["甲は乙に代金を支払う。", "期限は三月末日とする", "以上"]


@pytest.mark.parametrize("across", [False, True])
def test_upright_characters_are_read_down_their_columns(across):
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    pdf = Pdf()
    pdf.canvas.setFont("HeiseiMin-W3", 12)
    places = [(n, row, c) for n, text in enumerate(COLUMNS) for row, c in enumerate(text)]
    for number, row, letter in sorted(places, key=lambda place: place[across]):
        pdf.canvas.drawString(500 - 18 * number, 760 - 12 * row, letter)
    assert text_of(pdf.bytes()).split() == COLUMNS


def test_a_vertical_font_is_read_down_its_columns():
    registerFont(UnicodeCIDFont("HeiseiKakuGo-W5", isVertical=True))
    pdf = Pdf()
    pdf.canvas.setFont("HeiseiKakuGo-W5", 12)
    for number, text in enumerate(COLUMNS):
        pdf.canvas.drawString(500 - 18 * number, 760, text)
    assert text_of(pdf.bytes()).split() == COLUMNS


def test_a_column_of_single_characters_in_a_table_stays_in_its_rows():
    rows = [
        (name, mark)
        for name, mark in zip(("東京", "大阪", "京都", "奈良"), "有無有無", strict=True)
    ]
    lines = [
        (x, 100 + 12 * n, t)
        for n, row in enumerate(rows)
        for x, t in zip((60, 200), row, strict=True)
    ]
    assert text_of(foreign(lines)).split() == [text for row in rows for text in row]


@pytest.mark.parametrize(
    ("pieces", "as_read"),
    [
        ([(60, "2.78 Tc (76) Tj"), (65.56, "(.) Tj")], "7.6"),
        ([(65.56, "(.) Tj"), (60, "2.78 Tc (76) Tj")], "7.6"),
        ([(60, "[(1) -278 (250) -278 (75)] TJ"), (65.56, "(,) Tj"), (85.02, "(.) Tj")], "1,250.75"),
        ([(60, "[(Timb) -556 (r yard)] TJ"), (82.22, "(e) Tj")], "Timber yard"),
        ([(60, "(1,45) Tj"), (60, "0 -20 Td (Next) Tj"), (79.46, "(2) Tj")], "1,452 Next"),
        ([(60, "[(1,45 ) 278 (2)] TJ")], "1,452"),
        ([(60, "[(Surger ) 278 (y)] TJ")], "Surgery"),
        ([(60, "(Rate 12 34) Tj")], "Rate 12 34"),
        ([(60, "[(Geb) -110 (\\310) 443 (uhr)] TJ")], "Gebühr"),
        ([(60, "(cafe noir) Tj"), (74.5, "(\\302) Tj")], "café noir"),
        ([(61.7, "2 Ts (\\302) Tj"), (60, "(Ecole) Tj")], "École"),
        ([(60, "(about ~5 or 2^3) Tj")], "about ~5 or 2^3"),
    ],
)
def test_the_places_of_glyphs_decide_order_and_spaces(pieces, as_read):
    assert " ".join(text_of(drawn(*pieces)).split()) == as_read


def test_glyphs_that_are_drawn_one_by_one_make_words():
    pdf = Pdf()
    for y, line in ((100, "Surgery 1,452"), (112, "Hips (18.2)")):
        for at, letter in reversed(list(enumerate(line))):
            pdf.text(60 + stringWidth(line[:at], "Helvetica", 10), y, letter)
    assert text_of(pdf.bytes()) == "Surgery 1,452\nHips (18.2)"


def test_an_italic_letter_that_leans_over_a_space_leaves_it():
    pdf = Pdf()
    pdf.canvas.setFont("Times-Italic", 10)
    pdf.canvas.drawString(60, 700, "Chief of finance")
    assert text_of(pdf.bytes()) == "Chief of finance"


def paragraph(*lines):
    pdf = Pdf()
    for number, line in enumerate(lines):
        pdf.text(60, 100 + 12 * number, line)
    return pdf.bytes()


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (("On termi-", "nation, pay."), "On termination,\npay.\n\n[Hyphenated] termi-nation"),
        (("Die Kündi-", "gungsfrist"), "Die Kündigungsfrist\n\n[Hyphenated] Kündi-gungsfrist"),
        (("A long-", "term lease"), None),
        (("A re-sign, or re-", "sign it"), None),
        (("Its day-to-", "day work"), None),
        (("Both pre-", "and post-tax"), None),
        (("Pages 10-", "20 apply"), None),
        (("The Anglo-", "Irish treaty"), None),
    ],
)
def test_a_word_is_joined_unless_the_hyphen_is_its_own(lines, text):
    assert text_of(paragraph(*lines)) == (text or "\n".join(lines))


def numbered(lines, numbers, step=24):
    pdf = Pdf()
    for number in numbers:
        pdf.text(50, 60 + step * number, str(number), align="right")
    for number, line in enumerate(lines, 1):
        for x, cell in zip((70, 400), line.split("|"), strict=False):
            pdf.text(x, 60 + step * number, cell)
    return pdf.bytes()


def prose(count):
    words = PROSE.split() * count
    return [" ".join(words[9 * line : 9 * line + 9]) for line in range(count)]


@pytest.mark.parametrize(
    ("lines", "numbers"),
    [
        (prose(28), range(1, 29)),
        (["Dated: 3 May", "Respectfully submitted"], range(1, 29)),
        (prose(8), range(1, 9)),
        (prose(22), range(5, 21, 5)),
    ],
)
def test_line_numbers_follow_the_body(lines, numbers):
    expected = [*lines, "[Line numbers]", *map(str, numbers)]
    assert text_of(numbered(lines, numbers)).split() == " ".join(expected).split()


@pytest.mark.parametrize("line", ["Washed sand|12.00", "Washed sand"])
def test_the_numbers_of_rows_and_items_stay(line):
    assert "[Line numbers]" not in text_of(numbered([line] * 25, range(1, 26)))


def test_a_quote_runs_over_a_broken_word_and_a_line_number(build):
    lines = ["The buyer says that the seller owes it full indemni-", "fication for 40 late loads."]
    corpus = build({"a.pdf": numbered(lines, range(1, 29))})
    assert corpus.sql("SELECT count(*) FROM chunks_fts('indemnification')").rows[0][0] == 1
    assert corpus.verify("40", ["full indemnification for 40 late loads"]).status == "verified"


def test_pdf_libraries_say_nothing_of_a_damaged_page():
    operators = (
        "/P1 g 1 2 frob (x) w /No Do /No gs BT /No 9 Tf (a) Tj /F 9 Tf 1 Td 60 700 Td (1 2) Tj ET"
    )
    program = (
        "import logging, sys; from rnsr_pipeline.steps.second_chances import extractors as e\n"
        "logging.basicConfig(); data = sys.stdin.buffer.read()\n"
        "list(e.by_pdfplumber(data)), list(e.by_camelot(data))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], input=written_pdf(operators), capture_output=True
    )
    assert (run.stdout, run.stderr) == (b"", b"")
