import json
import shutil
from pathlib import Path

import pytest

from rnsr_pipeline.text.outline import build_outline
from rnsr_query import load_settings
from rnsr_query.search import tree
from rnsr_query.values.periods import periods_in
from tests.documents import PROSE, Pdf, markdown
from tests.model_server import typed

TOPICS = ["Scope", "Fees and charges", "Liability", "Ending the contract"]


def prose(pdf, top=120):
    for line in range(8):
        pdf.text(60, top + 12 * line, PROSE[:90])
    return pdf.page()


def sections(pdf):
    return [(s.title, s.level, s.page_start) for s in build_outline(pdf.read())[1:]]


@pytest.mark.parametrize(("name", "expected"), [("{}", TOPICS), ("Page 1", ["Printed"])])
def test_bookmarks_are_used_where_they_are_sound(name, expected):
    pdf = Pdf().text(60, 60, "Printed", 16)
    for topic in TOPICS:
        pdf.canvas.bookmarkPage(topic)
        pdf.canvas.addOutlineEntry(name.format(topic), topic)
        prose(pdf)
    assert [title for title, *_ in sections(pdf)] == expected


def test_a_contents_page_gives_sections_on_the_pages_where_they_are():
    pdf = prose(Pdf()).text(60, 60, "Contents")
    for number, topic in enumerate(TOPICS, 1):
        pdf.text(60, 80 + 16 * number, f"{topic} {'.' * 30} {number}")
    pdf.page()
    for topic in TOPICS:
        prose(pdf.text(60, 90, topic))
    assert sections(pdf) == [(topic, 1, page) for page, topic in enumerate(TOPICS, 3)]


def test_numbering_nests_and_running_headers_are_left_out():
    pdf, titles = Pdf(), ["1. Scope", "1.1 Works", "1.2 Goods", "2. Fees"]
    for title in titles:
        prose(pdf.text(60, 30, "Master Agreement", 14, bold=True).text(60, 90, title, bold=True))
    assert [(title, level) for title, level, _ in sections(pdf)][1:] == list(
        zip(titles, [2, 3, 3, 2], strict=True)
    )


def test_a_long_file_with_no_structure_gets_page_ranges(build):
    corpus = build(
        {
            "bundle.txt": "\f".join(
                f"{PROSE * 5} {'pension' if n < 8 else 'asbestos'}" for n in range(16)
            )
        }
    )
    assert [entry["line"].split(",")[0] for entry in corpus.outline("bundle")] == [
        "Pages 1-8: pension",
        "Pages 9-16: asbestos",
    ]


@pytest.mark.parametrize(
    ("spellings", "periods"),
    [
        (["FY2022", "FY22", "fiscal 2022", "report_2022_10K"], {"2022"}),
        (
            ["Q2 2023", "Q22023", "2023Q2_10Q", "2Q23", "the second quarter of 2023", "Q2'23"],
            {"2023", "q2"},
        ),
        (
            ["1st July 2022", "July 1, 2022", "2022-07-01", "1.7.2022", "20220701"],
            {"2022", "2022-07", "2022-07-01"},
        ),
        (["$2022", "12,2022", "invoice 120225"], set()),
    ],
)
def test_periods_however_spelled(spellings, periods):
    assert [periods_in(text) for text in spellings] == [periods] * len(spellings)


def handbook(*codes):
    return "# Controls\n\n" + "".join(f"## {code} Rules\n\n{PROSE * 40}\n\n" for code in codes)


def test_routing_keeps_codes_whole_and_descends_to_a_section(rnsr, build):
    corpus = build(
        {
            "a.md": handbook("AC-20", "AC-21"),
            "b.md": handbook("AC-1", "AC-2"),
            "c.md": handbook("GV.OC-01", "GV.OC-02"),
        }
    )
    for code, path in [("AC-2", "b.md"), ("GV.OC-02", "c.md")]:
        (leaf,) = corpus.route(f"What does {code} require?").leaves
        assert (leaf["path"], leaf["line"]) == (path, f"{code} Rules")
        assert {hit.section for hit in corpus.search("good faith", section=leaf["section"])} == {
            leaf["line"]
        }
    assert "it has ac-2" in rnsr("route", corpus.path, "What does AC-2 require?").stdout
    assert corpus.route("zebras").leaves == []


def test_no_level_passes_the_line_limit_and_the_model_sees_one_level(build, model, monkeypatch):
    monkeypatch.setattr(tree, "MOST_LINES", 6)
    corpus = build(
        {
            f"team{n % 2}/memo {2020 + n % 3} {n}.txt": (
                f"On topic{'abcdefghij'[n % 10]}{'klmnopqrst'[n // 10]}"
            )
            for n in range(90)
        }
    )
    found = corpus.route("topicdr")
    assert found.leaves[0]["path"] == "team1/memo 2021 73.txt"
    assert [step["under"] for step in found.steps][:3] == ["", "team1/", "team1/#2021"]
    assert max(step["lines"] for step in found.steps) <= 6
    assert found.leaves[0]["doc_id"] in [
        entry["id"] for entry in corpus.outline(found.steps[-1]["under"])
    ]
    model.requests.clear()
    model.script = [typed(kept=[{"id": "team0/", "reason": "a hunch"}]), typed(kept=[])]
    steps = corpus.route("topicdr", settings=load_settings()).steps
    assert steps[0]["kept"][0]["reason"] == "a hunch" and "team1/" not in json.dumps(
        model.requests[1]
    )


def test_search_finds_the_file_by_name_and_period_and_the_page_by_its_labels(build):
    table = markdown([["Line", "Amount"], ["Staff costs", "120"], ["Rent", "30"]])
    text = f"Staff met to discuss costs and staff costs. {PROSE}\f" * 3
    files = {
        f"reports/{firm}_{year}.txt": f"{firm} {year}\n{text}" + table.replace("|", "   ")
        for firm in ("NorthRail", "Seaways")
        for year in (2021, 2022)
    }
    corpus = build(files | {"other/memo.txt": "Staff costs at North Rail"})
    hits = corpus.search("What were North Rail's staff costs in FY22?")
    assert (hits[0].path, hits[0].page) == ("reports/NorthRail_2022.txt", 4)
    assert len({(hit.doc_id, hit.page) for hit in hits}) == len(hits) and "other/memo.txt" in {
        hit.path for hit in hits
    }
    assert {hit.path for hit in corpus.search("staff costs", folder="other")} == {"other/memo.txt"}


def test_a_summary_model_writes_each_line_once(build, drive, model):
    model.otherwise = typed(subject="Dog walking rota", holds="Names", not_about="Zebras")
    assert build({"a.txt": "Words"}).outline()[0]["line"] == "a; words" and model.requests == []
    build(summary_model="writer")
    (drive / "a.txt").rename(drive / "b.txt")
    corpus = build(summary_model="writer", chunk_size=900)
    assert corpus.outline()[0]["line"] == "Dog walking rota. Holds: Names. Not about: Zebras."
    assert (
        len(model.requests) == 1
        and corpus.route("zebras", settings=load_settings(root_model="")).leaves == []
    )


def test_lines_are_tested_edited_and_kept(rnsr, build, tmp_path):
    build({"a.txt": "Rules on leave", "b.txt": "Rules on pay"})
    Path("q.csv").write_text("question,path\nHow much holiday is there?,a.txt\nWhen is pay due?,b")
    result = rnsr("outline", "corpus.db", "--test", "q.csv")
    assert (
        result.exit_code == 1 and "1 of 2" in result.stdout and "Too vague: a.txt" in result.stdout
    )
    rnsr("outline", "corpus.db", "--export", "lines.csv")
    Path("lines.csv").write_text(
        Path("lines.csv").read_text().replace("leave", "leave and holiday", 1)
    )
    assert "Kept 1" in rnsr("outline", "corpus.db", "--import", "lines.csv").stdout
    shutil.rmtree(tmp_path / "cache")
    build({"a.txt": "New rules on leave"})
    assert rnsr("outline", "corpus.db", "--test", "q.csv").exit_code == 0
