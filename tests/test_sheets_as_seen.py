"""Workbooks are read as a person sees them."""

import io
import struct
import time
import zipfile

import pytest
import xlsxwriter
from PIL import Image

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers import by_format
from tests.binary_files import resaved, xlsb_parts, xlsb_record, xlsb_string
from tests.documents import column, read, tables_of
from tests.test_office import zipped
from tests.test_word_as_seen import LINKS, body_and_rest

ROWS = [["Item", "Amount"], ["Sand", 100.5], ["Lime", 70], ["Tiles", 20]]
SPREADSHEET_ML = """<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="old"><Font ss:StrikeThrough="1"/></Style>
<Style ss:ID="rate"><NumberFormat ss:Format="Percent"/></Style></Styles>
<Worksheet ss:Name="Costs"><Table><Column ss:Index="3" ss:StyleID="rate"/>
<Row><Cell><Data ss:Type="String">Item</Data></Cell><Cell><Data ss:Type="String">Due</Data></Cell>
<Cell><Data ss:Type="String">Rate</Data></Cell><Cell><Data ss:Type="String">Amount</Data></Cell>
</Row>
<Row><Cell><Data ss:Type="String">Sand</Data><Comment><Data>Late</Data></Comment></Cell>
<Cell><Data ss:Type="DateTime">2024-02-01T00:00:00.000</Data></Cell>
<Cell><Data ss:Type="Number">0.2</Data></Cell><Cell><Data ss:Type="Number">1.234</Data></Cell></Row>
<Row ss:StyleID="old"><Cell><Data ss:Type="String">Lime</Data></Cell>
<Cell ss:Index="4"><Data ss:Type="Number">70</Data></Cell></Row>
<Row><Cell><Data ss:Type="String">Tiles</Data></Cell>
<Cell ss:Index="4"><Data ss:Type="Number">20</Data></Cell></Row>
</Table></Worksheet></Workbook>"""


def workbook(fill, **options):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet("Costs"))
    return buffer.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_sheet_as_it_is_seen(kind):
    def fill(book, sheet):
        struck, white = book.add_format({"font_strikeout": 1}), {"font_color": "white"}
        styles = [book.add_format(white | {"bg_color": "navy"}), None, struck, None]
        for number, (line, style) in enumerate(zip(ROWS, styles, strict=True)):
            sheet.write_row(number, 0, line, style)
        sheet.write_row(4, 0, ["Spare", 9], book.add_format(white))
        sheet.write(5, 1, 8, book.add_format({"num_format": ";;;"}))
        symbol = book.add_format({"font_name": "Symbol"})
        sheet.write_rich_string(7, 0, "Pay in ", struck, "14", "28 days, by the ", symbol, "m", "g")
        sheet.write_comment("B2", "Query with the yard")
        sheet.insert_textbox("D2", "Delivery is extra")
        sheet.set_footer("&LR&&D only&RPage &P of &N")

    document = read("workbook", resaved(workbook(fill), "xlsx", kind))
    body, rest = body_and_rest(document.pages[0])
    assert sorted(body.split("\n\n")) == [
        *("Costs", "Item  Amount\nSand  100.5\nTiles  20", "Pay in 28 days, by the µg"),
        *("[Comment on B2] Query with the yard", "[Footer] R&D only"),
        "[Text box] Delivery is extra",
    ]
    assert rest == ["[Deleted] Lime 70", "[Hidden] Spare 9", "[Hidden] 8", "[Deleted] 14"]
    assert (column(tables_of(document)[0]), document.pages[0].gap) == ([100.5, 20], None)


def test_struck_words_in_a_string_that_is_stored_in_its_cell():
    def fill(book, sheet):
        sheet.write_rich_string(
            0, 0, "In ", book.add_format({"font_strikeout": 1}), "14", "28 days"
        )

    (page,) = read("workbook", workbook(fill, constant_memory=True)).pages
    assert page.text == "Costs\n\nIn 28 days\n\n[Deleted] 14"


def test_white_headings_on_a_tables_own_fill_are_seen():
    def fill(book, sheet):
        white = book.add_format({"font_color": "white"})
        columns = [{"header": name, "header_format": white} for name in ROWS[0]]
        sheet.add_table("A1:B4", {"data": ROWS[1:], "columns": columns})

    assert read("workbook", workbook(fill)).pages[0].text.startswith("Costs\n\nItem  Amount")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_check_box_on_a_sheet(kind):
    data = workbook(lambda _, sheet: sheet.insert_button("B2", {"caption": "Insured"}))
    package = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: package.read(name) for name in package.namelist()}
    drawing = "xl/drawings/vmlDrawing1.vml"
    parts[drawing] = parts[drawing].replace(b'"Button">', b'"Checkbox"><x:Checked>1</x:Checked>')
    assert (
        "[Control] ☒ Insured"
        in read("workbook", resaved(zipped(parts), "xlsx", kind)).pages[0].text
    )


@pytest.mark.parametrize(
    ("kind", "far"), [("xlsx", "XFD1048576"), ("ods", "XFD1048576"), ("xls", "IV65536")]
)
def test_a_stray_far_cell(kind, far):
    def fill(book, sheet):
        sheet.merge_range("B3:C3", "Yard", book.add_format())
        for number, line in enumerate(ROWS):
            sheet.write_row(number + 4, 1, line, book.add_format({"num_format": "$0.00"}))
        sheet.write(far, 7)

    document = read("workbook", resaved(workbook(fill), "xlsx", kind))
    (table,) = tables_of(document)
    assert document.pages[0].text.endswith("20\n\n7")
    last = table.grid.cells[-1]
    assert (column(table), last.sheet_column, last.sheet_row) == ([100.5, 70, 20], "C", 8)


def test_a_binary_workbook_with_a_struck_row_a_comment_and_a_far_cell():
    parts = xlsb_parts([["Item", "Share"], ["Sand", 0.25], ["Tiles", 0.5]], hidden_row=None)
    fonts = (struct.pack("<HH17x", 220, flags) + xlsb_string("Arial") for flags in (0, 8))
    styles = (struct.pack("<3H10x", 0, code, font) for code, font in [(0, 0), (9, 0), (0, 1)])
    parts["xl/styles.bin"] = b"".join(
        [
            *(xlsb_record(43, font) for font in fonts),
            xlsb_record(617, struct.pack("<I", 3)),
            *(xlsb_record(47, style) for style in styles),
            xlsb_record(618),
        ]
    )
    more = b"".join(
        xlsb_record(0, struct.pack("<IIH7x", row, 0, 300))
        + xlsb_record(6, struct.pack("<II", col, style) + xlsb_string(text))
        for row, col, style, text in [(3, 0, 2, "Lime"), (1_048_575, 16_383, 0, "x")]
    )
    sheet, end = "xl/worksheets/sheet1.bin", xlsb_record(146) + xlsb_record(130)
    parts[sheet] = parts[sheet].removesuffix(end) + more + end
    parts["xl/worksheets/_rels/sheet1.bin.rels"] = (
        f'<Relationships><Relationship Type="{LINKS}/comments" Target="../comments1.bin"/>'
        "</Relationships>"
    )
    parts["xl/comments1.bin"] = xlsb_record(635, struct.pack("<5I16x", 0, 1, 1, 1, 1))
    parts["xl/comments1.bin"] += xlsb_record(637, b"\0" + xlsb_string("Late"))
    assert read("workbook", zipped(parts)).pages[0].text.split("\n\n")[1:] == [
        *("Item  Share\nSand  25%\nTiles  50%", "x", "[Comment on B2] Late", "[Deleted] Lime")
    ]


def test_excel_2003_xml(build):
    files = {"a.xls": SPREADSHEET_ML, "b.xml": SPREADSHEET_ML + "\n", "c.xml": "<Workbook/>"}
    corpus = build(files)
    for name in "ab":
        assert corpus.sql(f"SELECT item, due, rate, amount FROM t_{name}_001").rows == [
            ("Sand", "2024-02-01", 20, 1.234),
            ("Tiles", None, None, 20),
        ]
    assert corpus.sql("SELECT path FROM gaps").rows == [("c.xml",)]
    ((text,),) = corpus.sql("SELECT text FROM pages WHERE doc_id = 'a'").rows
    assert text.endswith("[Comment on A2] Late\n\n[Deleted] Lime 70")


def test_a_picture_in_xls_is_listed():
    picture = Image.new("L", (900, 400), 255)
    picture.paste(Image.effect_noise((200, 200), 80))  # so that it takes several records
    picture.save(png := io.BytesIO(), "PNG")
    data = workbook(lambda _, sheet: sheet.insert_image("A1", "a.png", {"image_data": png}))
    (member,) = by_format.members("workbook", resaved(data, "xlsx", "xls"))
    assert "a picture" in member.skipped


def test_a_dash_in_a_line_of_units_does_not_name_its_column():
    (table,) = tables_of(read("delimited", b"Part,Count,Cost\n,-,$\nSand,4,10.50\nLime,2,7.25\n"))
    assert [c.name for c in table.columns] == ["part", "count", "cost"]


@pytest.mark.parametrize("line", ["1,2,3\n", "é;2\r\n", "1\n"])
def test_too_many_cells_are_refused_before_any_is_read(line):
    cells = 1 + line.count(",") + line.count(";")
    data, start = line.encode("cp1252") * (10_000_000 // cells + 1), time.process_time()
    with pytest.raises(Unreadable, match="limit of 10,000,000 cells"):
        read("delimited", data)
    assert time.process_time() - start < 2
