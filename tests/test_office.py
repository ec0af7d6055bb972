import datetime
import io
import mailbox
import struct
import zipfile
from email.message import EmailMessage

import compressed_rtf
import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml

from rnsr_pipeline.model.document import Unreadable
from rnsr_query.format.connect import connect
from rnsr_query.verify.quotes import Unverified, locate
from tests.binary_files import compound_file, resaved, xlsb_parts
from tests.documents import Pdf, column, printed, read, tables_of

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
ROWS = [["Item", "Amount"], ["Rent", "1,250.00"], ["Refund", "(370.00)"], ["Total", "880.00"]]


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def fill(table, rows):
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            table.cell(r, c).text = text


@pytest.mark.parametrize(
    "data",
    [
        "Code,Item,Amount\n007,Café,1250.50\n012,NA,-370.00\n".encode(),
        "Code;Item;Amount\r\n007;Café;1.250,50\r\n012;NA;-370,00\r\n".encode("cp1252"),
        "Code\tItem\tAmount\n007\tCafé\t1,250.50\n012\tNA\t(370.00)\n".encode("utf-16"),
        'sep=|\nCode|Item|Amount\n="007"|Café|1250.5\n="012"|NA|-370\n'.encode("utf-8-sig"),
        "Costs,,\nAs at,3 May 2024,\n\nCode,Item,Amount\n"
        '007,Café,"1,250.50"\n,,\n012,NA,-370.00,\n\nEnd of report'.encode(),
    ],
    ids=["clean", "semicolons", "tabs", "declared", "titles and gaps"],
)
def test_csv_as_people_save_it(data):
    (table,) = tables_of(read("delimited", data))
    assert [row[:2] for row in printed(table)] == [["Code", "Item"], ["007", "Café"], ["012", "NA"]]
    assert ([c.type for c in table.columns], column(table)) == (
        ["text", "text", "number"],
        [1250.5, -370],
    )


def test_a_csv_with_an_open_quote_is_refused():
    with pytest.raises(Unreadable, match="row 2 is never closed"):
        read("delimited", b'a,b,c\n1,"x,3\n4,y,6\n7,z,9\n')


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbook(build, kind):
    book = openpyxl.Workbook()
    sheet = book.active
    day = datetime.date(2024, 2, 1)
    lines = [["Costs for 2024"], [], ["Item", "Due", "Rate", "Amount"], ["NA", day, 0.125, 1.234]]
    lines += [
        ["Fuel", day, 0.2, 2.5],
        ["Total", None, None, 3.734],
        [],
        ["Staff"],
        ["Team", "Heads"],
        ["Yard", 4],
        ["Desk", 2],
    ]
    for line in lines:
        sheet.append(line)
    for row in (4, 5):
        sheet[f"C{row}"].number_format, sheet[f"D{row}"].number_format = "0.0%", "[$€-407]#,##0.00"
    sheet.row_dimensions[5].hidden = True
    other = book.create_sheet("Old")
    other.sheet_state = "hidden"
    for line in (["Team", "Heads"], ["Yard", 9], ["Desk", "=B2*2"], ["Gate", 1]):
        other.append(line)
    corpus = build({f"book.{kind.upper()}": resaved(saved(book), "xlsx", kind)})
    tables = [(t["title"], t["page_start"], t["trust"]) for t in corpus.tables()]
    assert (
        tables[:2] == [("Costs for 2024", 1, "trusted"), ("Staff", 1, "unchecked")]
        and tables[2][1] == 2
    )
    assert corpus.sql("SELECT item, due, rate, amount FROM t_book_001").rows == [
        ("NA", "2024-02-01", 12.5, 1.234),
        ("Fuel", "2024-02-01", 20, 2.5),
    ]
    assert corpus.sql("SELECT address, unit, hidden FROM cells WHERE value = 2.5").rows == [
        ("D5", "EUR", 1)
    ]
    if kind == "xlsx":  # LibreOffice computes it on saving
        assert "no stored value (B3)" in corpus.manifest["unread"][0]["cause"]
    assert "[hidden sheet]" in corpus.sql("SELECT text FROM pages WHERE page = 2").rows[0][0]


@pytest.mark.parametrize("kind", ["docx", "doc", "rtf", "odt"])
def test_word(build, kind):
    document = docx.Document()
    document.add_heading("Lease", 1)
    document.sections[0].footer.paragraphs[0].text = "Private and confidential"
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/>'
        f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (start, kind, text) in enumerate(
            [(12, "decimal", "%1."), (3, "decimal", "%1.%2"), (1, "lowerLetter", "%1.%2(%3)")]
        )
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for level, text in enumerate(["Rent", "The tenant pays", "within "]):
        paragraph = document.add_paragraph(text)
        place = f'<w:numPr {W}><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
        paragraph._p.get_or_add_pPr().append(parse_xml(place))
    paragraph._p.append(
        parse_xml(f"<w:del {W}><w:r><w:delText>sixty working days</w:delText></w:r></w:del>")
    )
    paragraph._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>thirty days</w:t></w:r></w:ins>"))
    document.add_comment(paragraph.runs[0], "Agreed by phone")
    table = document.add_table(5, 2)
    fill(table, [*ROWS[:1], ["", ""], *ROWS[1:]])
    table.cell(1, 0).merge(table.cell(1, 1)).text = "Premises"
    table.cell(2, 1).paragraphs[0].add_run("1").font.superscript = True
    corpus = build({f"lease.{kind}": resaved(saved(document), "docx", kind)})
    ((text,),) = corpus.sql("SELECT text FROM pages").rows
    for shown in (
        "12.3(a) within thirty days",
        "ooter] Private",
        "[Comment] Agreed",
        "[Deleted] sixty",
    ):
        assert shown in text
    assert text.count("Premises") == 1
    assert corpus.sql("SELECT amount FROM t_lease_001").rows == [(1250,), (-370,)]
    db = connect(corpus.path)
    assert locate(db, "within thirty days")
    with pytest.raises(Unverified):
        locate(db, "sixty working days")
    db.close()


@pytest.mark.parametrize("kind", ["pptx", "ppt", "odp"])
def test_slides(kind):
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text, first.notes_slide.notes_text_frame.text = "Plan", "Mention the rent"
    deck.slides.add_slide(deck.slide_layouts[6])
    fill(
        deck.slides.add_slide(deck.slide_layouts[6])
        .shapes.add_table(4, 2, 0, 0, 4_000_000, 2_000_000)
        .table,
        ROWS,
    )
    document = read("slides", resaved(saved(deck), "pptx", kind))
    assert [page.text for page in document.pages[:2]] == ["Plan\n\n[Notes] Mention the rent", ""]
    (table,) = tables_of(document)
    assert (table.grid.regions[0].page, column(table), table.trust) == (3, [1250, -370], "trusted")


def test_html_with_signs_in_cells_of_their_own():
    page = """<meta charset="windows-1252"><p>The caf<b>é</b> before any heading.</p>
    <h1>Results</h1>
    <script>var hidden = 1</script><img src="missing.png"><table><tr><td><table>
    <tr><td></td><td colspan="3">2023</td><td></td><td colspan="3">2022</td></tr>
    <tr><td>Sales</td><td>$</td><td>1,250</td><td></td><td></td><td>$</td><td>900</td><td></td></tr>
    <tr><td>Returns</td><td colspan="2">(370</td><td>)</td>
    <td></td><td></td><td>(45</td><td>)</td></tr>
    <tr><td>Total</td><td>$</td><td>880</td><td></td><td></td><td>$</td><td>855</td><td></td></tr>
    </table></td></tr></table>"""
    document = read("html", page.encode("cp1252"))
    (table,) = tables_of(document)
    assert document.pages[0].text.startswith("The café before any heading.\n\nResults\n\n2023")
    assert [c.name for c in table.columns] == ["label", "y2023", "y2022"]
    assert (column(table, 1), column(table, 2), table.trust) == (
        [1250, -370],
        [900, -45],
        "trusted",
    )


def message(subject, text=None):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "accounts@example.com", "legal@example.org", subject
    mail["Date"] = "Fri, 03 May 2024 09:30:00 +0100"
    if text:
        mail.set_content(text)
    return mail


def test_email_with_attachments_in_an_archive(build):
    forwarded = message("Terms")
    forwarded.set_content("<p>Pay in <i>thirty</i> days</p>", subtype="html")
    mail = message("Invoice für Mai", "Please see attached.")
    mail.add_attachment(Pdf().rows(100, ROWS).bytes(), "application", "pdf", filename="invoice.pdf")
    mail.add_attachment(b"?", "application", "octet-stream", filename="plan.dwg")
    mail.add_attachment(b"?", "application", "pkcs7-signature", filename="smime.p7s")
    mail.add_attachment(forwarded)
    corpus = build(
        {
            "box.zip": zipped(
                {"../../mail.eml": mail.as_bytes(), "empty.eml": message("Hi").as_bytes()}
            )
        }
    )
    assert corpus.sql("SELECT path, status, parent_id FROM documents ORDER BY path").rows == [
        ("box.zip", "ok", None),
        ("box.zip/empty.eml", "ok", "box"),
        ("box.zip/mail.eml", "ok", "box"),
        ("box.zip/mail.eml/forwarded-5.eml", "ok", "mail"),
        ("box.zip/mail.eml/invoice.pdf", "ok", "mail"),
        ("box.zip/mail.eml/plan.dwg", "skipped", "mail"),
    ]
    fields = dict(
        corpus.sql("SELECT name, coalesce(date, text) FROM fields WHERE doc_id = 'mail'").rows
    )
    assert (fields["subject"], fields["date"], fields["from"]) == (
        "Invoice für Mai",
        "2024-05-03",
        "accounts@example.com",
    )
    assert corpus.sql("SELECT SUM(amount) FROM t_invoice_001").rows == [(880,)]
    assert corpus.search("Pay in thirty days")[0].doc_id == "forwarded_5"


def test_mailbox(build, drive):
    box = mailbox.mbox(drive / "all.mbox")
    box.add(message("One", "From now on, pay monthly."))
    box.add(message("Two", "Noted."))
    box.close()
    texts = [
        text for (text,) in build().sql("SELECT text FROM pages WHERE doc_id LIKE 'message%'").rows
    ]
    assert len(texts) == 2 and texts[0].endswith("\nFrom now on, pay monthly.")


def test_damaged_and_overnested_containers_cost_only_themselves(build):
    nested = zipped({"deep.txt": "Too deep"})
    for _ in range(13):
        nested = zipped({"inner.zip": nested})
    files = {
        f"bad.{kind}": "not what it says" for kind in ("zip", "docx", "xlsx", "pptx", "eml", "mbox")
    }
    unread = build({"nested.zip": nested, "fine.txt": "A note", **files}).manifest["unread"]
    assert [gap["status"] for gap in unread] == ["failed"] * 7
    assert "nested more than 12 deep" in unread[-1]["cause"]
    assert not any("Error" in gap["cause"] for gap in unread)


def test_include_and_exclude(build):
    files = {"a.txt": "one", "old/b.txt": "two", "new/C.TXT": "three", "d.md": "four"}
    corpus = build(files, include=["*.txt"], exclude=["old"])
    assert corpus.sql("SELECT path FROM documents ORDER BY path").rows == [
        ("a.txt",),
        ("new/C.TXT",),
    ]


def test_outlook_message(build):
    def text(tag, value):
        return {f"__substg1.0_{tag}001F": value.encode("utf-16-le")}

    sent = bytes(32) + struct.pack("<I4xQ", 0x00390040, 133_592_022_000_000_000)
    inner = text("0037", "Terms") | {"__substg1.0_10130102": b"<p>Pay in thirty days</p>"}
    files = (
        text("0037", "Invoice für Mai") | text("1000", "See attached.") | text("0C1A", "Accounts")
    )
    files |= text("5D01", "accounts@example.com") | {"__properties_version1.0": sent}
    files["__recip_version1.0_#00000000"] = text("39FE", "legal@example.org")
    files["__attach_version1.0_#00000000"] = text("3707", "costs.csv") | {
        "__substg1.0_37010102": b"Item,Amount\nRent,5\nFuel,7\n"
    }
    files["__attach_version1.0_#00000001"] = text("3001", "Terms") | {"__substg1.0_3701000D": inner}
    corpus = build({"mail.msg": compound_file(files)})
    assert corpus.sql("SELECT path, title, date FROM documents ORDER BY path").rows == [
        ("mail.msg", "Invoice für Mai", "2024-05-03"),
        ("mail.msg/Terms.eml", "Terms", None),
        ("mail.msg/costs.csv", "costs", None),
    ]
    fields = dict(corpus.sql("SELECT name, text FROM fields WHERE doc_id = 'mail'").rows)
    assert (fields["from"], fields["to"]) == (
        "Accounts <accounts@example.com>",
        "legal@example.org",
    )
    assert corpus.search("Pay in thirty days")[0].doc_id == "terms"
    assert corpus.sql("SELECT SUM(amount) FROM t_costs_001").rows == [(12,)]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_merged_heading_names_its_columns(kind):
    book = openpyxl.Workbook()
    for line in (
        [None, "Retail", None, "Trade"],
        ["Area", "Q1", "Q2", "Q1"],
        ["North", 11, 25, 43],
    ):
        book.active.append(line)
    book.active.merge_cells("B1:C1")
    (table,) = tables_of(read("workbook", resaved(saved(book), "xlsx", kind)))
    assert [c.heading for c in table.columns] == [
        "Area",
        "Retail / Q1",
        "Retail / Q2",
        "Trade / Q1",
    ]


def test_an_error_in_a_cell_is_kept_as_it_is_shown(build):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line in (["Item", "Amount"], ["Rent", 5], ["Fuel", "#DIV/0!"], ["Rates", 7], ["Tea", 1]):
        book.active.append(line)
    book.save(data)
    rows = build({"a.xlsx": data.getvalue()}).sql("SELECT amount, amount__raw FROM t_a_001").rows
    assert rows[:2] == [(5, "5"), (None, "#DIV/0!")]


def test_a_formula_shows_that_a_row_is_a_total():
    book = openpyxl.Workbook()
    for line in (["Holder", "Shares"], ["A", 400], ["B", 300], ["Issued", "=SUM(B2:B3)"]):
        book.active.append(line)
    (table,) = tables_of(
        read("workbook", resaved(resaved(saved(book), "xlsx", "ods"), "ods", "xlsx"))
    )
    assert (column(table), table.trust) == ([400, 300], "trusted")


def test_binary_workbook():
    rows = [["Item", "Share"], ["Rent", 0.25], ["Fuel", 0.75]]
    (table,) = tables_of(read("workbook", zipped(xlsb_parts(rows, hidden_row=2))))
    assert printed(table) == [["Item", "Share"], ["Rent", "25%"], ["Fuel", "75%"]]
    assert [(c.sheet_column, c.sheet_row) for c in table.grid.cells if c.hidden] == [
        ("A", 3),
        ("B", 3),
    ]


@pytest.mark.parametrize("line", ["{:<12}{:>10}", "{}\t{}", "| {:<10} | {:>10} |"])
def test_a_table_typed_into_text(line):
    lines = [line.format(*row) for row in ROWS]
    text = "\n".join(["Costs", "", lines[0], "-" * 26, *lines[1:], "", "Thank you."])
    document = read("text", text.encode())
    (table,) = tables_of(document)
    assert (document.pages[0].text, printed(table), table.trust) == (text, ROWS, "trusted")
    assert all(text[cell.char_start : cell.char_end] == cell.text for cell in table.grid.cells)


def test_marks_and_stacked_figures_do_not_change_a_number():
    cells = ["250<sup>1</sup>", "<s>40</s> 30", "5", "6", "250<br>180"]
    rows = "".join(f"<tr><td>Part<td>{cell}" for cell in cells)
    (table,) = tables_of(read("html", f"<table><tr><th>Item<th>Amount{rows}</table>".encode()))
    assert (column(table), table.trust) == ([250, 30, 5, 6, None], "untrusted")


def test_a_figure_split_by_its_comma_is_refused():
    with pytest.raises(Unreadable, match="row 3 is wider"):
        read("delimited", b"Item,Amount\nDesk,350.00\nServer,1,200.00\n")


def test_versions_are_linked_in_order_of_date(matter):
    linked = "SELECT doc_id, date, version_of FROM documents WHERE version_of IS NOT NULL"
    assert matter.sql(linked).rows == [
        ("services_agreement_signed", "2024-01-15", "services_agreement_draft")
    ]


@pytest.mark.parametrize("kind", ["docx", "rtf", "odt"])
def test_a_table_set_with_tabs_in_word(kind):
    document = docx.Document()
    for line in ["Fees", "Item\tAmount", "Rent\t\t1,200.00", "Fuel\t35.50", "Total\t1,235.50"]:
        document.add_paragraph(line)
    (table,) = tables_of(read("word", resaved(saved(document), "docx", kind)))
    assert (column(table), table.trust) == ([1200, 35.5], "trusted")


def test_older_mail_programs(build):
    raw = "From: a@example.com\nSubject: Grüße und Gebühren für März\n\nText".encode("cp1252")
    outlook = {
        "__substg1.0_0037001F": "Terms".encode("utf-16-le"),
        "__substg1.0_10090102": compressed_rtf.compress(rb"{\rtf1\ansi Pay in thirty days\par}"),
    }
    corpus = build({"a.eml": raw, "b.msg": compound_file(outlook)})
    assert corpus.search("Gebühren für März", rung=1)[0].path == "a.eml"
    assert corpus.search("thirty days")[0].path == "b.msg/body.rtf"


def test_one_check_stands_for_a_ledgers_sound_rows(build):
    lines = [f"Part {n},{n % 7 + 2},{n + 3}.25,{(n % 7 + 2) * (n + 3.25):.2f}" for n in range(1500)]
    sound = "\n".join(["Item,Qty,Price,Amount", *lines])
    corpus = build({"a.csv": sound, "b.csv": sound.replace(lines[1400], "Part,2,5.00,11.00")})
    assert [t["trust_reason"][:19] for t in corpus.tables()] == [
        "1,500 checks passed",
        '"Part" under "Amoun',
    ]
    assert corpus.sql("SELECT count(*) FROM facts WHERE NOT covered").rows == [(3,)]
    assert corpus.sql("SELECT count(*) FROM checks").rows == [(3,)]
