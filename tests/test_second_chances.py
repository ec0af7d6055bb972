import json

import pytest
from msgspec.structs import replace

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.sources.walk import walk
from rnsr_pipeline.steps.second_chances.ladder import reextract_tables
from rnsr_query import load_settings
from tests.documents import Pdf, column, read, tables_of

ROWS = [
    ["Item", "Amount"],
    ["Rent", "110.25"],
    ["Rates", "220.50"],
    ["Fuel", "40.10"],
    ["Total", "370.85"],
]


@pytest.fixture
def retry(drive):
    """Retry a table whose first reading put one figure into the wrong column."""

    def retry(rungs, turned=False):
        pdf = Pdf()
        if turned:
            pdf.canvas.translate(900, 0)
            pdf.canvas.rotate(90)
        data = pdf.text(60, 40, "Words above the table, 99.99").rows(100, ROWS).bytes()
        (drive / "a.pdf").write_bytes(data)
        document = read("pdf", data)
        cells = document.grids[0].cells
        cells[4:6] = [replace(cells[4], text="Rates  220.50", char_end=cells[5].char_end)]
        settings = load_settings(vision_model="scripted")
        tables, file = tables_of(document), walk([drive]).files[0]
        assert tables[0].trust == "untrusted"
        table = reextract_tables(
            document, {0: tables[0]}, rungs, Job(file, settings, Store(settings.cache))
        )[0]
        assert all(
            document.pages[0].text[c.char_start : c.char_end] == c.text for c in table.grid.cells
        )
        return table

    return retry


def reply(rows):
    return f"```json\n{json.dumps({'rows': rows})}\n```"


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("extractor", ["pdfplumber", "camelot"])
def test_another_extractor_repairs_a_misread_table(retry, extractor, turned):
    table = retry([extractor, "vision"], turned)
    assert (table.trust, table.grid.extractor) == ("trusted", extractor)
    assert column(table) == [110.25, 220.5, 40.1]
    assert [attempt.outcome for attempt in table.attempts] == ["repaired"]


def test_the_vision_model_repairs_a_table_and_is_paid_once(retry, model):
    model.script = [reply(ROWS)]
    assert retry(["vision"]).trust == retry(["vision"]).trust == "trusted"
    assert len(model.requests) == 1
    assert "data:image/png;base64," in json.dumps(model.requests[0])


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ([*ROWS[:2], ["Rates", "200.50"], ["Fuel", "60.10"], ROWS[4]], "rejected"),
        ([*ROWS[:2], ["Rates", "-220.50"], *ROWS[3:]], "rejected"),
        ([*ROWS[:2], ["Total", "110.25"]], "rejected"),
        (ROWS[:4], "no_better"),
    ],
    ids=["invented", "sign changed", "used twice", "total dropped"],
)
def test_a_model_cannot_make_a_table_add_up(retry, model, rows, outcome):
    model.script = [reply(rows)]
    table = retry(["vision"])
    assert (table.trust, table.attempts[0].outcome) == ("untrusted", outcome)


def test_agreeing_extractors_blame_the_document(build):
    wrong = Pdf().rows(100, [*ROWS[:4], ["Total", "390.85"]]).bytes()
    table = build({"a.pdf": wrong}).table("t_a_001")
    assert "the document's own total is wrong" in table["trust_reason"]
    assert build(parser="fast").table("t_a_001")["attempts"] == []


def test_a_failed_call_is_tried_again_and_a_key_alone_sends_nothing(build, model):
    rows = [*ROWS[:4], ["Tolls", "5.00"], ["Post", "about 50"]]
    build({"a.pdf": Pdf().rows(100, rows).bytes()})
    assert model.requests == []

    def outcome():
        return build(vision_model="scripted").table("t_a_001")["attempts"][-1]

    model.script = [500] * 5
    failed = outcome()
    assert failed["outcome"] == "error" and "500" in failed["detail"]
    assert "sk-test" not in failed["detail"]
    model.script = [reply(rows)]
    assert outcome()["outcome"] == outcome()["outcome"] == "no_better"
    assert len(model.requests) == 6
