import json
import shutil

from tests.conftest import write_files
from tests.documents import Pdf, bill, markdown, scan
from tests.test_second_chances import reply


def trust(rnsr):
    return [table["trust"] for table in json.loads(rnsr("tables", "corpus.db", "--json").stdout)]


def test_a_review_survives_a_new_store_and_a_new_name(rnsr, build, drive, tmp_path):
    build({"a.pdf": bill("390.85")})
    result = rnsr(
        "review", "corpus.db", "t_a_001", "--accept", "--by", "auditor", "--note", "their slip"
    )
    assert "reviewed: accepted by auditor on 20" in result.stdout and trust(rnsr) == ["reviewed"]
    shutil.rmtree(tmp_path / "cache")
    (drive / "a.pdf").rename(drive / "b.pdf")
    assert "by auditor" in build().table("t_b_001")["trust_reason"]
    rnsr("ingest", drive, "-o", "another.db")
    for corpus, is_shown in (("corpus.db", True), ("another.db", False)):
        rnsr("report", corpus)
        assert ("their slip" in (tmp_path / "report.html").read_text()) == is_shown
    assert b"their slip" not in (tmp_path / "another.db").read_bytes()
    rnsr("review", "corpus.db", "t_b_001", "--undo")
    assert trust(rnsr) == ["untrusted"]


def test_a_corrected_grid_changes_the_table_and_not_the_page(rnsr, build, tmp_path):
    page = build({"a.pdf": bill("390.85")}).sql("SELECT text FROM pages").rows
    rnsr("review", "corpus.db", "t_a_001", "--template", "grid.csv")
    grid = tmp_path / "grid.csv"
    grid.write_text(grid.read_text("utf-8-sig").replace("40.10", "60.10").replace(",", ";"))
    shown = rnsr("review", "corpus.db", "t_a_001", "--grid", grid).stdout
    assert "'40.10' is now '60.10'" in shown and "1 check passed" in shown
    assert "--undo that first" in rnsr("review", "corpus.db", "t_a_001", "--accept").stderr
    corpus = build()
    assert corpus.sql("SELECT SUM(amount) FROM t_a_001").rows == [(390.85,)]
    assert corpus.sql("SELECT text FROM pages").rows == page
    assert not any(corpus.check().values())


def test_the_report_marks_failures_and_keeps_text_as_text(rnsr, build, tmp_path):
    rows = [["Item", "Amount"], ["\\<script>x", "110.25"], ["Fuel", "40.10"], ["Total", "190.35"]]
    build({"a.pdf": bill("390.85"), "<b>.md": markdown(rows), "broken.pdf": "?"})
    assert "2 untrusted" in rnsr("report", "corpus.db").stdout
    page = (tmp_path / "report.html").read_text()
    assert 'class="number failed">390.85' in page and page.count("data:image/png") == 1
    assert "&lt;script&gt;x" in page and "<b>" not in page and "broken.pdf: not a PDF" in page


def test_retry_sends_only_what_failed_and_its_result_lasts(rnsr, build, drive, model, monkeypatch):
    monkeypatch.setenv("RNSR_VISION_MODEL", "eyes")
    rows = [
        ["Item", "Amount"],
        ["Rent", "110.25"],
        ["Rates", "220.50"],
        ["Tolls", "5.00"],
        ["Post", "about 50"],
    ]
    model.otherwise = "A page that was read"
    build({"read.pdf": scan("One")})
    model.otherwise = 503
    assert (
        len(
            build({"a.pdf": scan("Two"), "b.pdf": Pdf().rows(100, rows).bytes()}).manifest["unread"]
        )
        == 1
    )
    assert rnsr("retry", "corpus.db", "a.pdf").exit_code == 1
    model.requests.clear()
    model.script = ["The second page", reply(rows)]
    result = rnsr("retry", "corpus.db", "--model", "other")
    assert (
        "a.pdf: page 1 was read" in result.stdout
        and "b.pdf: the table on page 1: no better" in result.stdout
    )
    assert "second page" in rnsr("search", "corpus.db", "second").stdout
    assert (
        build().manifest["unread"] == [] and "nothing to retry" in rnsr("retry", "corpus.db").stdout
    )
    assert [request["model"] for request in model.requests] == ["other", "other"]


def test_ingestion_stops_at_its_spend_cap_and_goes_on_next_time(rnsr, drive, model, tmp_path):
    (tmp_path / "rnsr.toml").write_text(
        "vision_model = 'eyes'\ningest_dollars = 0.35\nprices.eyes = [100, 0]"
    )
    write_files(drive, {f"{n}.pdf": scan(f"Page {n}") for n in range(6)})
    model.otherwise = "Words"  # each may cost $0.31, and does cost $0.01
    unread = json.loads(rnsr("ingest", drive, "--json").stdout)["unread"]
    assert (len(model.requests), len(unread)) == (5, 1) and "ingest_dollars" in unread[0]["cause"]
    assert rnsr("ingest", drive, "--strict").exit_code == 0 and len(model.requests) == 6


def test_a_grid_keeps_the_zeros_that_a_spreadsheet_dropped(rnsr, build, tmp_path):
    build({"a.csv": "Code,Amount\n007,5\n010,7"})
    (tmp_path / "grid.csv").write_text("Code,Amount\n7,5\n10,8")
    rnsr("review", "corpus.db", "t_a_001", "--grid", "grid.csv")
    assert build().sql("SELECT code, amount FROM t_a_001").rows == [("007", 5), ("010", 8)]


def test_gc_takes_a_review_only_when_its_file_is_gone(rnsr, build, drive, tmp_path):
    def reviews_after_gc():
        rnsr("gc", "--all")
        return len(list(tmp_path.rglob("*.reviews.json")))

    build({"a.pdf": bill("390.85"), "b.txt": "A note"})
    rnsr("review", "corpus.db", "t_a_001", "--accept")
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "corpus.db").rename("moved.db")
    assert reviews_after_gc() == 1
    (tmp_path / "moved.db").rename("corpus.db")
    (drive / "a.pdf").unlink()
    assert reviews_after_gc() == 1
    build()
    assert reviews_after_gc() == 0
