"""A model's part in a grid, against a scripted server. This shows plumbing, and not accuracy."""

import re

import anyio
import pytest
from mcp import Client

import rnsr_pipeline
from rnsr_query import open_corpus
from rnsr_query.cli.mcp_server import build_server
from tests.agreements import order_form
from tests.documents import PROSE, scan
from tests.model_server import typed
from tests.test_grids import MISQUOTED, cells

LAW = {"law": {"type": "text", "ask": "Which law governs it?"}}
OHIO, TEXAS = "The law of Ohio governs.", "The law of Texas governs."


def text_of(request):
    return request["messages"][-1]["content"].partition("<text>")[2]


def law(request):
    found = re.finditer(r"The law of (\w+) governs\.", text_of(request))
    return typed(law=[{"value": match[1], "quote": match[0]} for match in found])


def long(first="", last="", clauses=700):
    return "\n\n".join([first, *(f"Clause {n}. {PROSE}." for n in range(clauses)), last])


@pytest.fixture(autouse=True)
def scripted(model, monkeypatch):
    model.otherwise = law
    monkeypatch.setenv("RNSR_CALLS_AT_ONCE", "1")
    monkeypatch.setenv("RNSR_CHECK_PROMPT_TOKENS", "0")


def test_a_long_document_is_read_to_its_end_and_a_repeat_is_free(build, model):
    corpus = build({"a.txt": long(last=OHIO), "b.txt": long(), "c.txt": long(OHIO, TEXAS)})
    estimate = corpus.extract("ndas", LAW, estimate=True).estimate
    assert estimate["calls"] > 3 and not model.requests
    corpus.extract("ndas", LAW)
    assert cells(corpus, "law") == {
        "a.txt": ("Ohio", "found", "model"),
        "b.txt": (None, "not_stated", "model"),
        "c.txt": (None, "conflicting", "model"),
    }
    assert corpus.sql("SELECT quote FROM grid_quotes WHERE doc_id = 'c'").rows == [
        (OHIO,),
        (TEXAS,),
    ]
    corpus.drop_grid("ndas")
    assert corpus.extract("again", LAW).columns["law"].read_by == {"model": 1}
    assert len(model.requests) == estimate["calls"] and corpus.sql(MISQUOTED).rows == [(0,)]


@pytest.mark.parametrize(
    ("kind", "value", "quote"),
    [
        ("text", "Texas", TEXAS),
        ("text", "Texas", OHIO),
        ("text", "Ohio", None),
        ("date", "2021-03-05", "It starts on March 4, 2021"),
        ("number", 200, "The cap is $1,200."),
        ("money", "1200 EUR", "The cap is $1,200."),
        ("duration", "2 months", "lasts two (2) years"),
        ("boolean", True, "It renews each year."),
    ],
)
def test_a_value_that_its_quote_does_not_show_never_reaches_a_cell(
    build, model, kind, value, quote
):
    text = f"{OHIO} It starts on March 4, 2021 and lasts two (2) years. The cap is $1,200."
    model.otherwise = typed(asked=[{"value": value, "quote": quote}])
    corpus = build({"a.txt": text})
    corpus.extract("ndas", {"asked": kind})
    assert cells(corpus, "asked") == {"a.txt": (None, "unsure", "model")}


def test_only_open_columns_are_asked_for_and_all_at_once(build, model):
    corpus = build({"a.txt": order_form(more=f"\n{OHIO} It lasts two (2) years.")})
    term = {"value": "24 months", "quote": "It lasts two (2) years"}
    model.otherwise = typed(law=[{"value": "Ohio", "quote": OHIO}], term=term)
    corpus.extract("ndas", {"fee": "money", "term": "duration", **LAW})
    assert corpus.sql("SELECT fee, term__months, law FROM g_ndas").rows == [(1200.5, 24, "Ohio")]
    assert len(model.requests) == 1 and "- fee" not in model.told(0)


def test_a_reply_that_leaves_a_column_out_does_not_make_it_not_stated(build, model):
    model.otherwise = typed(other=[])
    corpus = build({"a.txt": OHIO})
    assert not corpus.extract("ndas", LAW).is_finished
    assert cells(corpus, "law", "status") == {"a.txt": ("unread",)}


def test_a_document_with_an_unread_page_is_never_said_not_to_state_it(build):
    corpus = build({"a.png": scan(), "b.txt": "Nothing here."}, ocr=False)
    corpus.extract("ndas", LAW)
    assert cells(corpus, "law", "status") == {"a.png": ("unread",), "b.txt": ("not_stated",)}


def test_a_run_stops_at_its_cap_and_the_next_goes_on(build, model, rnsr, monkeypatch, tmp_path):
    corpus = build({f"{n}.txt": f"Agreement {n}. {OHIO}" for n in range(6)})
    (tmp_path / "columns.toml").write_text("[columns.law]")
    monkeypatch.setenv("RNSR_REPLY_TOKENS", "100")
    monkeypatch.setenv("RNSR_INGEST_TOKENS", "1600")
    stopped = rnsr("extract", "corpus.db", "ndas", "--columns", "columns.toml")
    assert stopped.exit_code == 1 and "ingest_tokens" in stopped.stderr
    assert "is to read 6 document(s)" in stopped.stderr and 0 < len(model.requests) < 6
    monkeypatch.delenv("RNSR_INGEST_TOKENS")
    assert rnsr("extract", "corpus.db", "ndas").exit_code == 0
    assert len(model.requests) == 6
    assert corpus.sql("SELECT count(law) FROM g_ndas").rows == [(6,)]


def test_parts_shrink_to_a_small_window(build, model):
    too_long = (400, "This model's maximum context length is 4096 tokens.")
    model.otherwise = lambda request: too_long if len(text_of(request)) > 9_000 else law(request)
    corpus = build({"a.txt": long(last=OHIO, clauses=300)})
    corpus.extract("ndas", LAW)
    assert cells(corpus, "law") == {"a.txt": ("Ohio", "found", "model")}


def test_search_spares_the_rest_of_a_very_long_document(build, model):
    pages = [long(f"Part {n}", OHIO * (n == 30), 50) for n in range(60)]
    corpus = build({"a.txt": "\f".join(pages)})
    corpus.extract("ndas", LAW)
    ((value, page, reason),) = cells(corpus, "law", "value, page, reason").values()
    assert (value, page, len(model.requests)) == ("Ohio", 31, 1) and "without reading" in reason


def test_a_configured_grid_sends_only_new_files_to_its_own_model(configure, drive, model):
    configure('[corpora.case.grids.ndas]\ncolumns = {law = "text"}\nmodel = "chosen"')
    for name, text in (("a.txt", OHIO), ("b.txt", TEXAS)):
        (drive / name).write_text(text)
        rnsr_pipeline.ingest_corpus("case")
    assert [request["model"] for request in model.requests] == ["chosen", "chosen"]
    with open_corpus("case") as corpus:
        assert corpus.sql("SELECT law FROM g_ndas ORDER BY 1").rows == [("Ohio",), ("Texas",)]


def test_the_sandbox_makes_a_grid_but_cannot_change_one(build, repl):
    corpus = build({"a.txt": long(last=OHIO), "b.txt": OHIO, "c.txt": TEXAS})
    count = "SELECT count(*) FROM g_ndas WHERE law = 'Ohio'"
    shown = repl("corpus.db", f"print(extract('ndas', {LAW}))", f"FINAL('2', sql={count!r})")
    assert "'found': 3" in shown and "Status: verified" in shown
    assert "choose another name" in repl("corpus.db", "extract('ndas', {'law': 'date'})")
    assert "g_ndas(doc_id, law)" in corpus.overview()


def test_an_assistant_fills_cells_through_mcp_and_its_quotes_are_checked(build, model):
    corpus = build({"a.txt": OHIO, "b.txt": TEXAS})
    answers = [{"doc": doc, "column": "law", "value": "Ohio", "quote": OHIO} for doc in "ab"]

    async def call():
        async with Client(build_server(corpus.path)) as client:
            await client.call_tool("extract", {"name": "ndas", "columns": LAW})
            await client.call_tool("extract", {"name": "ndas", "answers": answers})

    anyio.run(call)
    assert cells(corpus, "law", "value, status") == {
        "a.txt": ("Ohio", "found"),
        "b.txt": (None, "unsure"),
    }
    assert not model.requests
