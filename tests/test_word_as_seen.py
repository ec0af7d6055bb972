"""Word-processor files and slides are read as a person sees them."""

import codecs
import io
import struct
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from pptx.enum.shapes import PROG_ID
from reportlab.pdfbase.rl_codecs import RL_Codecs

from rnsr_pipeline.readers import by_format
from rnsr_pipeline.readers.office import word_binary
from rnsr_pipeline.readers.office.ppt_looks import formatted
from rnsr_pipeline.readers.symbol_fonts import in_unicode
from rnsr_pipeline.readers.unseen import seen
from rnsr_query.format.connect import connect
from rnsr_query.verify.quotes import Unverified, locate
from tests.binary_files import resaved
from tests.documents import column, read, tables_of
from tests.test_office import W, saved, zipped

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SMART_ART = (
    '<dataModel xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">'
    "<pt><t><a:p><a:r><a:t>Directors sign</a:t></a:r></a:p></t></pt></dataModel>"
)
SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
HYPHEN = "<w:r><w:noBreakHyphen/></w:r>"


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def row(*cells, fill="auto"):
    shading = f'<w:tcPr><w:shd w:val="clear" w:fill="{fill}"/></w:tcPr>'
    return "<w:tr>" + "".join(f"<w:tc>{shading}{paragraph(c)}</w:tc>" for c in cells) + "</w:tr>"


def table(*rows):
    columns = '<w:gridCol w:w="2000"/>' * 2
    return f"<w:tbl><w:tblPr/><w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>"


def form_field(settings, instruction):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="f"/>{settings}</w:ffData>'
        f"</w:fldChar></w:r><w:r><w:instrText> {instruction} </w:instrText></w:r>"
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def word_file(*blocks):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Guidance", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    body = parse_xml(f'<w:body {W} xmlns:r="{LINKS}">{"".join(blocks)}</w:body>')
    document.element.body[:0] = list(body)
    return saved(document)


def with_part(data, owner, kind, name, content):
    """A package with one more part, which `owner` refers to as "rId99"."""
    package = zipfile.ZipFile(io.BytesIO(data))
    parts = {part: package.read(part) for part in package.namelist()}
    folder, _, file = owner.rpartition("/")
    links = f"{folder}/_rels/{file}.rels"
    link = f'<Relationship Id="rId99" Type="{LINKS}/{kind}" Target="/{name}"/></Relationships>'
    parts[links] = parts[links].replace(b"</Relationships>", link.encode())
    return zipped(parts | {name: content})


def body_and_rest(page):
    return page.text[: page.deleted_from].strip(), page.text[page.deleted_from :].split("\n\n")


@pytest.mark.parametrize("kind", ["docx", "doc", "rtf", "odt"])
def test_a_word_file_as_it_is_seen(kind):
    white, strike = '<w:color w:val="FFFFFF"/>', "<w:strike/>"
    in_control = "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    choices = '<w:result w:val="1"/><w:listEntry w:val="Weekly"/><w:listEntry w:val="Yearly"/>'
    data = word_file(
        paragraph(run("Allow 5"), HYPHEN, run("15 days for 80 "), run("m", SYMBOL), run("g")),
        paragraph(run("At most "), '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>', run("2")),
        paragraph(run("Billed "), form_field(f"<w:ddList>{choices}</w:ddList>", "FORMDROPDOWN")),
        paragraph(
            *(run("Pay in "), run("14", strike), run("28 days"), run(" or never", "<w:vanish/>")),
            *(run("."), run("Floor", '<w:rStyle w:val="Secret"/>'), run(" price", white)),
        ),
        paragraph('<w:pPr><w:pStyle w:val="Guidance"/></w:pPr>', run("Fill this in")),
        table(
            row(run("Item", white), run("Amount", white), fill="000080"),
            in_control(row(run("Sand"), run("100.50"))),
            row(run("Lime", strike), run("70.00", strike)),
            row(run("Spare", "<w:vanish/>"), run("9.00", "<w:vanish/>")),
            row(run("Credit"), HYPHEN + run("20.25")),
        ),
    )
    document = read("word", resaved(data, "docx", kind))
    body, rest = body_and_rest(document.pages[0])
    assert body.split("\n\n") == [
        *("Allow 5-15 days for 80 µg", "At most ±2", "Billed Yearly", "Pay in 28 days."),
        "Item  Amount\nSand  100.50\nCredit  -20.25",
    ]
    assert sorted(rest) == [
        *("[Deleted] 14", "[Deleted] Lime 70.00", "[Hidden] Fill this in", "[Hidden] Floor price"),
        *("[Hidden] Spare 9.00", "[Hidden] or never"),
    ]
    assert (column(tables_of(document)[0]), document.pages[0].gap) == ([100.5, -20.25], None)


@pytest.mark.parametrize("kind", ["docx", "doc", "odt"])
def test_check_boxes(kind):
    boxes = [
        form_field(f'<w:checkBox><w:default w:val="0"/>{state}</w:checkBox>', "FORMCHECKBOX")
        for state in ("", "<w:checked/>")
    ]
    data = word_file(paragraph(boxes[0], run(" Own "), boxes[1], run(" Rent")))
    assert read("word", resaved(data, "docx", kind)).pages[0].text == "☐ Own ☒ Rent"


def test_fields_as_word_writes_them_in_rtf():
    box = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d\ffdefres%d}}}{\fldrslt}}"
    symbol = r'{\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 10}{\fldrslt\f3\fs20}}'
    index_entry = r"{\xe\v {dose}}"
    text = rf"{{\rtf1\ansi {box % (25, 0)} A {box % (1, 0)} B 5 {symbol}g{index_entry}\par}}"
    assert read("word", text.encode()).pages[0].text == "☐ A ☒ B 5 µg\n\n[Hidden] dose"


def test_a_symbol_in_a_doc_whose_characters_take_one_byte():
    text = word_binary._Text(b"a \xa3 5 \xa4", [(0, 7, "cp1252")])
    text.write((2, 3, "cp1252"), ["≤"])
    assert text.whole().translate(text.extras.stand_ins) == "a ≤ 5 ¤"


def test_the_symbol_font_is_as_adobe_encodes_it():
    RL_Codecs.register()
    codes = bytes([*range(0x20, 0x60), *range(0x61, 0x7F), *range(0xA0, 0xBD), *range(0xBF, 0xD2)])
    same_glyphs = str.maketrans("\u03bc\u2206\u2126", "\u00b5\u0394\u03a9")
    expected = codecs.decode(codes, "symbol").translate(same_glyphs)
    assert in_unicode(codes.decode("latin-1"), "Symbol") == expected


def test_hidden_text_is_found_but_is_no_field_and_no_evidence(build):
    hidden = run("Reserve price: 7,200", "<w:vanish/>")
    corpus = build({"a.docx": word_file(paragraph(run("Buyer: Acme Ltd")), paragraph(hidden))})
    assert corpus.search("reserve price")[0].doc_id == "a"
    assert corpus.sql("SELECT name FROM fields").rows == [("buyer",)]
    db = connect(corpus.path)
    with pytest.raises(Unverified):
        locate(db, "Reserve price: 7,200")
    db.close()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Keep <s>no </s>receipts</p>"),
        ("a.rtf", r"{\rtf1\ansi Keep receipts\par}"),
        ("a.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Keep receipts</p>"),
        ("a.txt", "Keep receipts"),
        ("a.docx", word_file(paragraph(run("Keep receipts")))),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_an_inserted_file_is_read_in_its_place(name, content):
    data = word_file(paragraph(run("Before")), '<w:altChunk r:id="rId99"/>', paragraph(run("End")))
    data = with_part(data, "word/document.xml", "aFChunk", f"word/{name}", content)
    (page,) = read("word", data).pages
    assert (body_and_rest(page)[0], page.gap) == ("Before\n\nKeep receipts\n\nEnd", None)


def test_smart_art():
    drawing = "<w:r><w:drawing><graphicData/></w:drawing></w:r>"
    data = word_file(paragraph(run("Steps"), drawing))
    data = with_part(data, "word/document.xml", "diagramData", "word/diagrams/data1.xml", SMART_ART)
    assert read("word", data).pages[0].text == "Steps\n\n[Diagram] Directors sign"
    deck = pptx.Presentation()
    for _ in range(2):
        deck.slides.add_slide(deck.slide_layouts[6])
    slide, part = "ppt/slides/slide2.xml", "ppt/diagrams/data1.xml"
    pages = read("slides", with_part(saved(deck), slide, "diagramData", part, SMART_ART)).pages
    assert [(page.text, page.gap) for page in pages] == [
        ("", None),
        ("[Diagram] Directors sign", None),
    ]


def test_text_that_no_reader_returns_is_a_gap_of_each_copy(build):
    unknown = f"<w:unknown>{paragraph(run('Penalty of 4,000'))}</w:unknown>"
    data = word_file(paragraph(run("Terms")), unknown)
    cause = 'some of the file\'s text was lost, such as "Penalty of 4,000"'
    gaps = build({"a.docx": data, "b.docx": data}).sql("SELECT path, cause FROM gaps ORDER BY 1")
    assert gaps.rows == [("a.docx", cause), ("b.docx", cause)]


def test_a_frame_that_is_fixed_to_a_page_of_an_odt_file():
    prefixes = {"office": "office", "text": "text", "draw": "drawing"}
    names = (
        f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for p, n in prefixes.items()
    )
    content = (
        f"<office:document-content {' '.join(names)}><office:body><office:text><draw:frame>"
        "<draw:text-box><text:p>Acme Ltd</text:p></draw:text-box></draw:frame>"
        "<text:p>Dear Sir</text:p></office:text></office:body></office:document-content>"
    )
    assert read("word", zipped({"content.xml": content})).pages[0].text == "Acme Ltd\n\nDear Sir"


@pytest.mark.parametrize("kind", ["pptx", "ppt", "odp"])
def test_slides_as_they_are_seen(kind):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    line = first.shapes.title.text_frame.paragraphs[0]
    for text in ["Dose 5\u201115 ", "m", "g at 250", "1", "" if kind == "ppt" else " or 300"]:
        line.add_run().text = text
    line.runs[1].font.name = "Symbol"
    line.runs[3].font._rPr.set("baseline", "30000")
    line.runs[4].font._rPr.set("strike", "sngStrike")  # LibreOffice does not save it in PPT
    box = first.shapes.add_textbox(0, 0, 2_000_000, 500_000)
    box.text_frame.text = "Old offer"
    box._element.nvSpPr.cNvPr.set("hidden", "1")
    second.shapes.title.text = "Fallback"
    second._element.set("show", "0")
    pages = read("slides", resaved(saved(deck), "pptx", kind)).pages
    body, rest = body_and_rest(pages[0])
    assert (body, pages[1].text) == ("Dose 5-15 µg at 250[^1]", "[Hidden] Fallback")
    assert sorted(rest) == ["[Deleted] or 300"] * (kind != "ppt") + ["[Hidden] Old offer"]
    assert not any(page.gap for page in pages)


def test_the_header_of_a_page_of_notes_is_read_and_its_date_is_no_loss():
    deck = pptx.Presentation()
    notes = deck.slides.add_slide(deck.slide_layouts[6]).notes_slide
    header, date = list(deck.notes_master.placeholders)[:2]
    header.text_frame.text = "Board only"
    notes.shapes._spTree.extend([header._element, date._element])
    (page,) = read("slides", saved(deck)).pages
    assert (page.text, page.gap) == ("[Notes] Board only", None)


def test_struck_text_in_ppt():
    runs = (
        struct.pack("<I2xI", 5, 0) + struct.pack("<IIH", 2, 0x100, 0x100) + struct.pack("<II", 3, 0)
    )
    assert seen(formatted("1428", memoryview(runs), {})) == "28"


@pytest.mark.parametrize("kind", ["ppt", "odp"])
def test_an_object_on_a_slide_is_read_or_listed(kind):
    book, deck = openpyxl.Workbook(), pptx.Presentation()
    book.active.append(["Rent", 5])
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    slide.shapes.add_ole_object(io.BytesIO(saved(book)), PROG_ID.XLSX, 0, 0)
    (member,) = by_format.members("slides", resaved(saved(deck), "pptx", kind))
    assert member.skipped or "Rent  5" in read("workbook", member.data).pages[0].text
