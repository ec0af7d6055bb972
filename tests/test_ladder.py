import json

import pytest

from rnsr_query import RnsrError, load_settings
from rnsr_query.search import embeddings, lexical
from tests.model_server import items_in, typed

FILES = {
    "lease.txt": "Reference: L-204\n\nThe tenant may terminate on ninety days' notice.",
    "costs.csv": "Item,Amount\nGround rent,1200\nService charge,300",
    "notes.txt": "The dog was walked by the river. Parking is behind the tenant's shop.",
}


def rungs(repl, corpus, query, more=""):
    return repl(
        corpus.path, f"print([(h['doc_id'], h['rung']) for h in search({query!r}{more})][:1])"
    )


@pytest.fixture(autouse=True)
def no_local_model(monkeypatch):
    monkeypatch.setattr(embeddings, "local_files", list)


@pytest.mark.parametrize(
    ("query", "hit"),
    [
        ("service charge", "'costs', 0"),
        ("reference L-204", "'lease', 0"),
        ("may terminate", "'lease', 1"),
        ("notice to terminate", "'lease', 2"),
    ],
)
def test_a_good_hit_stops_the_climb(build, repl, model, query, hit):
    assert hit in rungs(repl, build(FILES), query) and model.requests == []


def test_a_weak_match_climbs_on_for_three_rounds_at_most(build, repl, model):
    corpus, model.script = build(FILES), [typed(phrases=["quit"]), typed(phrases=["terminate"])]
    assert "'lease', 3" in rungs(repl, corpus, "tenant break clause")
    model.otherwise = typed(phrases=["nothing"])
    assert "no rung has a good match" in rungs(repl, corpus, "tenant insurance premium")
    assert len(model.requests) == 2 + 3


def test_patterns_match_and_have_a_deadline(build, monkeypatch):
    corpus = build(FILES | {"a.txt": "a" * 5_000 + "!"})
    assert [hit.doc_id for hit in corpus.search(r"L-\d{3}", rung=1)] == ["lease"]
    monkeypatch.setattr(lexical, "SCAN_SECONDS", 0.2)
    with pytest.raises(RnsrError, match="stopped after"):
        corpus.search("(a|aa)+$", rung=1)


def test_embeddings_are_made_for_the_scope_kept_and_carried_over(build, model):
    def embed(request):
        vectors = [[float("terminat" in text or "quit" in text), 0.1] for text in request["input"]]
        return {
            "data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)],
            "usage": None,
        }

    def embedded(corpus, **scope):
        model.requests.clear()
        hits = corpus.search("quit", rung=4, settings=load_settings(embed_model="vectors"), **scope)
        assert (hits[0].doc_id, hits[0].rung) == ("lease", 4)
        return sum(len(request["input"]) for request in model.requests) - 1

    model.otherwise, corpus = embed, build(FILES)
    assert [embedded(corpus, doc="lease"), embedded(corpus), embedded(corpus)] == [1, 2, 0]
    newer = build({"notes.txt": "Other words"})
    assert newer.sql("SELECT model, length(vector) FROM embeddings").rows == [("vectors", 2)] * 2
    assert embedded(newer) == 1


@pytest.mark.slow
def test_the_local_model_finds_by_meaning(rnsr, build):
    corpus = build(FILES)
    for query, doc_id in [("how to end the rental contract", "lease"), ("a pet outing", "notes")]:
        result = rnsr("search", corpus.path, query, "--rung", 4, "--json")
        if "could not be downloaded" in result.stderr:
            pytest.skip("the model hub cannot be reached")
        assert json.loads(result.stdout)[0]["doc_id"] == doc_id


def test_a_sweep_gives_its_cost_first_and_then_its_coverage(build, repl, model):
    corpus, sweep = build(FILES), "print(search('animals', rung=5, confirm=True))"
    model.otherwise = lambda request: typed(
        ids=[n for n, text in items_in(request).items() if "dog" in text]
    )
    assert "'calls': 1" in repl(corpus.path, f"{sweep}\n{sweep}") and model.requests == []
    shown = repl(corpus.path, sweep, sweep, "FINAL(None)")
    assert (
        "'chunks_read': 3" in shown
        and "'doc_id': 'notes'" in shown
        and "read 3 of 3 chunks" in shown
    )
    model.otherwise = 400
    assert "answered 400" in repl(corpus.path, sweep, sweep)


@pytest.mark.parametrize("label", ["Total incl. VAT", "Total excl. VAT", "Document no"])
def test_a_label_is_found_in_any_column_or_field(matter, label):
    assert [hit.page for hit in matter.search(label, doc="invoice-HP-1001.pdf", rung=0)] == [1]


def test_a_figure_is_found_without_its_commas(matter):
    assert matter.search("750000")[0].doc_id == "amendment_2"


def test_a_sweep_that_reads_nothing_fails(rnsr, build, model):
    model.otherwise = 401
    result = rnsr("search", build(FILES).path, "animals", "--rung", 5, "--yes")
    assert result.exit_code == 1 and "401" in result.stderr
