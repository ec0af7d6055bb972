import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnsr_pipeline.records.labelled.fields import find_fields
from rnsr_pipeline.text.chunks import build_chunks, split_text
from rnsr_pipeline.text.outline import build_outline
from tests.documents import PROSE, Pdf, printed, read, tables_of


@given(st.text("ab .\né😀", max_size=400), st.integers(10, 80), st.integers(0, 4))
def test_chunks_are_bounded_and_cover_the_text(text, size, overlap):
    ranges = list(split_text(text, 0, len(text), size, overlap))
    covered = {index for start, end in ranges for index in range(start, end)}
    assert all(0 < end - start <= size for start, end in ranges)
    assert all(index in covered for index, letter in enumerate(text) if not letter.isspace())


def test_chunks_follow_headings_and_otherwise_overlap():
    text = f"# Lease\n\n{PROSE}\n\n## Rent\n\n{(PROSE + '. ') * 14}\n\n# Notices\n\n{PROSE}"
    document = read("markdown", text.encode())
    sections = build_outline(document)
    chunks = build_chunks(document, sections, 1500, 200)
    assert [sections[chunk.section].title for chunk in chunks] == [
        "Lease",
        "Rent",
        "Rent",
        "Notices",
    ]
    assert 150 < chunks[1].char_end - chunks[2].char_start <= 200
    assert [(s.title, s.parent) for s in sections[1:]] == [
        ("Lease", 0),
        ("Rent", 1),
        ("Notices", 0),
    ]


def test_fields_in_their_usual_layouts():
    pdf = Pdf().text(60, 60, "Invoice no: 1042").text(300, 60, "Date").text(400, 60, "3 May 2024")
    pdf.text(60, 100, "Order #0077").text(60, 140, "Due date:").text(200, 140, "Terms:")
    pdf.text(60, 152, "25/06/2024").text(200, 152, "Net 30").text(60, 200, "Total due: $1,250.00")
    document = pdf.read()
    fields = find_fields(document)
    assert {f.key: f.value.date or f.value.number or f.text for f in fields} == {
        "Invoice no": 1042,
        "Date": "2024-05-03",
        "Order #": "0077",
        "Due date": "2024-06-25",
        "Terms": "Net 30",
        "Total due": 1250,
    }
    assert all(document.pages[0].text[f.char_start : f.char_end] == f.text for f in fields)


def labelled(pdf):
    return {field.key: field.text for field in find_fields(pdf.read())}


def test_a_label_in_the_corner_of_a_box_has_the_value_under_it():
    boxes = {"Vessel": "Grey Heron", "Master": "Ann Reed", "Berth": "North Quay", "Cargo": "Slate"}
    pdf = Pdf().grid((60, 200, 340), (100, 130, 160))
    for n, (label, value) in enumerate(boxes.items()):
        x, y = 63 + 140 * (n % 2), 110 + 30 * (n // 2)
        pdf.text(x, y, label, size=8).text(x, y + 14, value)
    pdf.grid((400, 540), (100, 160)).rows(112, [["Alder Ltd"], ["Mill Lane"], ["Leeds"]], (403,))
    assert labelled(pdf) == boxes


def test_a_list_of_labels_takes_in_those_that_are_set_less_plainly():
    rows = [["Vessel", "Grey Heron"], ["Voyage", "V-118"], ["Berth", "B-7"], ["Draught", "4.2 m"]]
    rows += [["Sailed", "3 May 2024"], ["Master", "Ann Reed"]]
    pdf = Pdf().rows(100, rows, (200, 280), left=2).text(60, 180, "Deliver to:")
    assert labelled(pdf.text(60, 194, "Brook Ltd")) == dict(rows) | {"Deliver to": "Brook Ltd"}


def test_a_form_that_is_framed_with_a_table_is_not_its_header():
    form = [[f"{name}:", f"{name[0]}-10{n}"] for n, name in enumerate(PROSE.title().split()[1:7])]
    xs = (50, 130, 210, 290, 370, 450, 530)
    rows = [["Item", "Site", "Day", "Hours", "Rate", "Amount"]]
    rows += [[name, "Yard", "Mon", "2", "5.00", "10.00"] for name in ("Sand", "Lime", "Slate")]
    pdf = Pdf().grid((50, 290, 530), (80, 200)).grid(xs, range(200, 265, 16))
    pdf.rows(96, form, (60, 160), left=2).text(300, 96, "Alder Ltd")
    document = pdf.rows(212, rows, [x + 4 for x in xs], left=6).read()
    assert printed(tables_of(document)[-1]) == rows
    assert [[f"{field.key}:", field.text] for field in find_fields(document)] == form


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_the_usual_encodings(encoding):
    text = "The café’s fee is £1,250 – payable to Müller by “May”.\nThank you."
    assert read("text", text.replace("\n", "\r\n").encode(encoding)).pages[0].text == text
