import sqlite3
from contextlib import closing

import pytest

from rnsr_pipeline.publish import freeze, stages
from rnsr_query import open_corpus
from tests.model_server import items_in, typed

FILES = {
    "a.csv": "Item,Amount\nDiesel,10\nRent,200\nPetrol,5",
    "b.csv": "Item,Amount\nDiesel,10\nPens,3",
}


def judge(request):
    def kind(text):
        return "fuel" if "Diesel" in text or "Petrol" in text else "other"

    return typed(items=[{"id": n, "value": kind(text)} for n, text in items_in(request).items()])


def annotation(table="f_item_amount", column="cost", more=""):
    return (
        f"print(semantic_annotate({table!r}, {column!r}, 'Is it fuel?', labels=['fuel',"
        f" 'other']{more}))"
    )


def fuel(table="f_item_amount", path="corpus.db"):
    with open_corpus(path) as corpus:
        return corpus.sql(f"SELECT count(*) FROM {table} WHERE cost = 'fuel'").rows[0][0]


@pytest.fixture
def corpus(build, model):
    model.otherwise = judge
    return build(FILES)


@pytest.mark.parametrize(
    ("table", "count"), [("f_item_amount", 3), ("t_a_001", 2), ("chunks", 2), ("documents", 2)]
)
def test_a_judgment_is_a_real_column_and_is_paid_once(corpus, repl, model, table, count):
    assert "'failed': 0" in repl(corpus.path, annotation(table), annotation(table))
    assert len(model.requests) == 1
    with closing(sqlite3.connect(corpus.path)) as db:
        assert db.execute(f"SELECT count(*) FROM {table} WHERE cost = 'fuel'").fetchone() == (
            count,
        )
        assert db.execute(
            "SELECT DISTINCT model, length(prompt_hash) FROM annotation_log"
        ).fetchall() == [("scripted", 24)]
        with pytest.raises(sqlite3.DatabaseError, match=r"frozen|view"):
            db.execute(
                f"UPDATE {table} SET {db.execute(f'SELECT * FROM {table}').description[0][0]} = 1"
            )
    assert not any(corpus.check().values()) and corpus.search("diesel")


def test_a_source_column_cannot_be_overwritten(corpus, repl, model):
    for table, column in [
        ("t_a_001", "amount"),
        ("t_a_001", "_row"),
        ("documents", "kind"),
        ("pages", "x"),
    ]:
        assert "Error" in repl(corpus.path, annotation(table, column))
    assert model.requests == []


def test_failed_rows_are_null_and_counted_and_the_answer_says_so(corpus, repl, model):
    model.script = [typed(items=[{"id": 1, "value": "fuel"}])]
    final = "FINAL('10', sql=\"SELECT SUM(amount) FROM t_a_001 WHERE cost = 'fuel'\")"
    shown = repl(corpus.path, annotation("t_a_001", more=", where='amount < 100'"), final)
    assert "'rows': 2, 'failed': 1" in shown and "rests on the annotation t_a_001.cost" in shown
    assert "2 row(s) of t_a_001 have no judgment in cost" in shown
    repl(corpus.path, annotation("t_a_001"))
    assert len(items_in(model.requests[1])) == 2 and fuel("t_a_001") == 2


def test_a_read_only_corpus_is_annotated_for_the_run(corpus, repl):
    before = corpus.path.read_bytes()
    corpus.path.chmod(0o400)
    shown = repl(
        corpus.path, annotation(), "db.execute('SELECT count(cost) FROM f_item_amount').fetchall()"
    )
    assert "this run only" in shown and "[(5,)]" in shown and corpus.path.read_bytes() == before


def test_annotations_carry_over_for_unchanged_content(corpus, build, repl, drive, monkeypatch):
    def freeze_while_someone_annotates(*arguments):
        repl(corpus.path, annotation(), annotation("t_a_001"))
        freeze.freeze(*arguments)

    monkeypatch.setattr(freeze, "MOST_STORED_TABLES", 1)
    monkeypatch.setattr(stages, "freeze", freeze_while_someone_annotates)
    (drive / "a.csv").rename(drive / "moved.csv")
    newer = build({"b.csv": "Item,Amount\nDiesel,11\nPens,3"})
    assert (fuel(), fuel("t_moved_001")) == (2, 2)
    assert newer.sql("SELECT item FROM f_item_amount WHERE cost IS NULL").rows == [("Diesel",)]


def test_what_a_query_writes_to_a_replaced_corpus_reaches_the_new_one(corpus, build):
    with corpus.start_repl("", None) as run:
        build({"c.txt": "A note"})
        assert "this run only" not in run.take_turn(f"```python\n{annotation()}\n```")
    assert fuel() == 3
