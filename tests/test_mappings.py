"""A mapping in rnsr.toml joins tables with unlike headings into one family."""

import pytest

from tests.documents import markdown

MAPPING = """
[families.purchases]
optional = ["quantity"]

[families.purchases.columns]
description = ["Service", "Item"]
quantity = ["Qty", "Units"]
amount = ["Line total", "Net (GBP)"]
"""
TABLES = {
    "A-1": [["Description", "Qty", "Amount"], ["Sand", "1", "£10.10"], ["Lime", "2", "£20.20"]],
    "A-2": [["Service", "Units", "Line total"], ["Sand", "3", "£30.30"], ["Hire", "5", "£400.00"]],
    "A-3": [["Item", "Net (GBP)"], ["Sand", "50.50"], ["Bricks", "6,000.00"]],
}


@pytest.fixture
def corpus(build, tmp_path):
    (tmp_path / "rnsr.toml").write_text(MAPPING, encoding="utf-8")
    return build({f"{n}.md": markdown(rows, f"Invoice no: {n}") for n, rows in TABLES.items()})


def test_the_mapped_family_is_in_the_manifest(corpus):
    assert [(f["family"], f["tables"]) for f in corpus.manifest["families"]] == [("f_purchases", 3)]


@pytest.mark.parametrize(
    ("sql", "answer"),
    [
        ("SELECT SUM(amount) FROM f_purchases", 6511.10),
        ("SELECT SUM(amount) FROM f_purchases WHERE description = 'Sand'", 90.90),
        ("SELECT COUNT(*) FROM f_purchases WHERE quantity IS NULL", 2),
        (
            "SELECT SUM(amount) FROM f_purchases"
            " JOIN fields ON doc_id = _doc_id AND name = 'invoice_no' WHERE text != 'A-2'",
            6080.80,
        ),
    ],
)
def test_one_statement_covers_every_heading(corpus, sql, answer):
    result = corpus.sql(sql)
    assert (result.rows, result.notes) == ([(answer,)], [])
