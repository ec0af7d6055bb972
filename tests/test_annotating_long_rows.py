"""semantic_annotate reads all of a row, and says why a row has no value."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnsr_query import open_corpus
from rnsr_query.format.subjects import LONGEST_PART, PART_OVERLAP, Subject, text_hash
from tests.documents import PROSE
from tests.model_server import items_in, typed

ASK = "print(semantic_annotate('documents', 'law', 'Which law governs it?'))"
CUT_SHORT = "1 row(s) of documents were judged in law on only their first 12,000 characters"


def contract(first="", last=""):
    clauses = (f"Clause {number}: {PROSE}." for number in range(170))
    return "\n\n".join([first, *clauses, last])


def law(request):
    def named(text):
        return next((state for state in ("New York", "Ohio") if state in text), None)

    return typed(items=[{"id": n, "value": named(text)} for n, text in items_in(request).items()])


def stored(column="law", relation="documents"):
    with open_corpus("corpus.db") as corpus:
        result = corpus.sql(f"SELECT {column} FROM {relation} ORDER BY doc_id")
        return [value for (value,) in result.rows], "\n".join(result.notes)


def log():
    with open_corpus("corpus.db") as corpus:
        return corpus.sql("SELECT doc_id, value, error FROM annotation_log ORDER BY doc_id").rows


@pytest.fixture(autouse=True)
def one_call_at_a_time(model, monkeypatch):
    model.otherwise = law
    monkeypatch.setenv("RNSR_CALLS_AT_ONCE", "1")


@given(st.integers(LONGEST_PART + 1, 4 * LONGEST_PART), st.sampled_from(["", " ", "\n"]), st.data())
def test_every_sentence_is_whole_in_some_part(length, separator, data):
    text = separator.join(map(str, range(length)))[:length]
    parts = [part.partition("\n")[2] for part in Subject(1, "a", text).parts()]
    assert max(map(len, parts)) <= LONGEST_PART
    start = data.draw(st.integers(0, length - PART_OVERLAP))
    assert any(text[start : start + PART_OVERLAP] in part for part in parts)


def test_the_end_of_a_long_document_is_read_and_paid_for_once(build, repl, model, drive):
    build({"a.txt": contract(last="New York law governs."), "b.txt": "Ohio law governs."})
    shown = repl("corpus.db", ASK)
    assert "'New York': 1" in shown and "1 long row(s) were read in parts" in shown
    values, notes = stored()
    assert values == ["New York", "Ohio"] and "were read in parts for law" in notes
    assert log() == [("a", "New York", None), ("b", "Ohio", None)]
    model.requests.clear()
    (drive / "a.txt").rename(drive / "another.txt")
    build()
    repl("corpus.db", ASK)
    assert stored()[0] == ["New York", "Ohio"] and model.requests == []


def test_an_edit_at_the_end_of_a_long_document_has_it_judged_again(build, repl):
    build({"a.txt": contract(last="New York law governs.")})
    repl("corpus.db", ASK)
    build({"a.txt": contract(last="Ohio law governs.")})
    assert stored() == ([None], "1 row(s) of documents have no judgment in law: 1 not asked")


def test_a_long_row_of_a_table_is_read_to_its_end(build, repl):
    build({"a.csv": f"Terms,Amount\n{f'{PROSE}. '.replace(',', '') * 90}in Ohio,5\nNone,7"})
    repl("corpus.db", ASK.replace("documents", "t_a_001"))
    with open_corpus("corpus.db") as corpus:
        result = corpus.sql("SELECT law FROM t_a_001")
    assert result.rows == [("Ohio",), (None,)] and "read in parts" in result.notes[-1]


def test_each_reason_for_a_null_is_told_apart(build, repl, model, drive):
    build(
        {
            "both.txt": contract("Ohio law governs.", "New York law governs."),
            "lost.txt": "A lost reply",
            "silent.txt": "A note",
        }
    )
    model.script = [
        lambda request: typed(
            items=[{"id": n, "value": None} for n, t in items_in(request).items() if "note" in t]
        )
    ]
    shown = repl("corpus.db", ASK)
    assert "'failed': 1, 'not_stated': 1, 'conflicting': 1, 'commonest': {}" in shown
    disagreement = "its parts disagree: part 1 says 'Ohio', part 3 says 'New York'"
    assert disagreement in shown
    assert log() == [
        ("both", None, disagreement),
        ("lost", None, "the reply left it out"),
        ("silent", None, None),
    ]
    build({"new.txt": "A newcomer"})
    assert stored()[1].splitlines() == [
        "3 row(s) of documents have no judgment in law:"
        " 1 failed, 1 with parts that disagree, 1 not asked",
        "1 row(s) of documents are NULL in law because it is not stated",
    ]
    text = (drive / "both.txt").read_text()
    (drive / "both.txt").unlink()
    build()
    build({"both.txt": text})
    model.requests.clear()
    assert "'failed': 0, 'not_stated': 3, 'conflicting': 1" in repl("corpus.db", ASK)
    assert [len(items_in(request)) for request in model.requests] == [2]


def test_a_part_that_fails_fails_its_row_and_only_it_is_asked_again(build, repl, model):
    model.script = [law, law, 400]
    build({"a.txt": contract("Ohio law governs.", contract())})
    assert "'failed': 1" in repl("corpus.db", ASK)
    assert stored() == ([None], "1 row(s) of documents have no judgment in law: 1 failed")
    build({"b.bin": b"\0\1"})
    model.requests.clear()
    assert "'failed': 0" in repl("corpus.db", ASK)
    assert len(model.requests) == 1 and log() == [("a", "Ohio", None)]


NO, YES = {"value": False}, {"value": True}


@pytest.mark.parametrize(
    ("arguments", "elsewhere", "last", "expected"),
    [
        ("type='boolean'", NO, YES, 1),
        ("type='boolean'", NO, NO, 0),
        ("type='boolean'", YES | {"by_absence": True}, NO | {"by_absence": False}, 0),
        ("type='boolean'", NO | {"by_absence": False}, YES | {"by_absence": False}, "conflict"),
        (
            "labels=['nda', 'other']",
            {"value": "other", "by_absence": True},
            {"value": "nda"},
            "nda",
        ),
        ("labels=['nda', 'other']", {"value": "other"}, {"value": "nda"}, "conflict"),
        ("type='number'", {"value": 3}, {"value": 3.0}, 3),
        ("type='number'", {"value": 3}, {"value": 5}, "conflict"),
        ("type='text'", {"value": "New York"}, {"value": "new  york."}, "New York"),
        ("type='text'", {"value": "Virginia"}, {"value": "West Virginia"}, "conflict"),
    ],
)
def test_the_parts_make_one_verdict(build, repl, model, arguments, elsewhere, last, expected):
    build({"a.txt": contract(last="The end.")})
    model.otherwise = lambda request: typed(
        items=[
            {"id": n} | (last if "The end." in text else elsewhere)
            for n, text in items_in(request).items()
        ]
    )
    shown = repl("corpus.db", f"print(semantic_annotate('documents', 'law', 'Say', {arguments}))")
    assert f"'conflicting': {int(expected == 'conflict')}" in shown
    assert stored()[0] == [None if expected == "conflict" else expected]


@pytest.fixture
def cut_short(build, repl, model):
    """A long document with the verdict that release 0.1 logged for its opening."""
    corpus = build({"a.txt": contract("Ohio is nice.", "New York law governs.")})
    repl("corpus.db", ASK)
    ((title,),) = corpus.sql("SELECT title FROM documents").rows
    pages = "".join(f"\n\n{text}" for (text,) in corpus.sql("SELECT text FROM pages").rows)
    with closing(sqlite3.connect("corpus.db")) as db, db:
        db.execute(
            "UPDATE annotation_log SET content_hash = ?, value = 'Ohio', error = NULL",
            (text_hash(f"Title: {title}{pages}"[:12_000]),),
        )
        db.execute("UPDATE documents SET law = 'Ohio'")


@pytest.mark.parametrize("then", ["as stored", "ingested again", "renamed", "away and back"])
def test_a_verdict_on_an_opening_is_kept_until_the_whole_is_read(
    cut_short, build, repl, model, drive, then
):
    text = (drive / "a.txt").read_text()
    if then in ("renamed", "away and back"):
        (drive / "a.txt").unlink()
    if then == "away and back":
        build({"z.txt": "A note"})
    if then != "as stored":
        build(
            {"a.txt" if then == "ingested again" else "a-longer-name.txt": text, "z.bin": b"\1\0"}
        )
    for _ in ("before a reading that fails", "after it"):
        values, notes = stored()
        assert values[0] == "Ohio" and CUT_SHORT in notes
        model.otherwise = 400
        assert "row(s) failed" in repl("corpus.db", ASK)
    model.otherwise = lambda request: law(request).replace('"Ohio"', "null")
    repl("corpus.db", ASK)
    values, notes = stored()
    assert values[0] == "New York" and CUT_SHORT not in notes
    build({"y.bin": b"\0\2"})
    assert stored()[0][0] == "New York"


def test_an_answer_says_that_it_rests_on_an_opening(cut_short):
    with open_corpus("corpus.db") as corpus:
        answer = corpus.verify(1, sql="SELECT count(*) FROM documents WHERE law = 'Ohio'")
    assert any(CUT_SHORT in note for note in answer.notes)


def test_one_name_serves_several_relations_with_their_own_prompts(build, repl, model):
    relations = ["documents", "chunks", "t_a_001", "f_item_amount"]
    build({"a.csv": "Item,Amount\nOil,1\nGas,2", "b.csv": "Item,Amount\nInk,3\nPens,4"})
    for relation in relations:
        model.otherwise = lambda request, said=relation: typed(
            items=[{"id": number, "value": said} for number in items_in(request)]
        )
        repl("corpus.db", f"semantic_annotate({relation!r}, 'topic', 'Say {relation}')")
    corpus = build({"c.bin": b"\0\1"})
    for relation in relations:
        query = f"SELECT DISTINCT topic FROM {relation} WHERE topic NOT NULL"
        assert corpus.sql(query).rows == [(relation,)]
    assert corpus.search("oil") and not any(corpus.check().values())
